//! The web frameworks. Each is one file of [`rules`], and one row of [`FRAMEWORKS`].

mod aspnet;
mod contracts;
mod django;
mod express;
mod flask;
mod go;
mod laravel;
mod nest;
mod rails;
pub mod rules;
mod spring;

use rules::{Effect, Framework};

/// Where the rules of two frameworks apply to one call, the earlier wins.
pub static FRAMEWORKS: [&Framework; 15] = [
    &aspnet::CONTROLLERS,
    &aspnet::MINIMAL_APIS,
    &contracts::CONTRACTS,
    &django::DJANGO,
    &express::EXPRESS,
    &flask::FLASK,
    &go::CHI,
    &go::ECHO,
    &go::GORILLA,
    &go::GROUPS,
    &go::NET_HTTP,
    &laravel::LARAVEL,
    &nest::NEST,
    &rails::RAILS,
    &spring::SPRING,
];

/// The calls that route to a method of this name without spelling it, as `resources :orders`
/// routes to `show`. Each comes with its family of languages.
pub fn calls_implying(method: &str) -> Vec<(&'static str, &'static str)> {
    let mut calls = Vec::new();
    for framework in FRAMEWORKS {
        for rule in framework.rules {
            if let Effect::Resources(resources) = rule.effect
                && resources.actions.iter().any(|action| action.name == method)
            {
                calls.extend(rule.names.iter().map(|name| (framework.family, *name)));
            }
        }
    }
    calls
}
