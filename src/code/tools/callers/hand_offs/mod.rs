//! The places that may hand work to a function without calling it. Each rests on a convention, so
//! none of them is more than possible.

mod channels;
mod grpc;
mod strings;
mod trpc;

pub use channels::by_channel;
pub use grpc::by_rpc;
pub use strings::{by_event, by_job_name};
pub use trpc::by_procedure;
