//! The patterns of an ignore file.

use bstr::ByteSlice;
use gix_ignore::glob::pattern::{Case, Mode};
use gix_ignore::glob::{Pattern, wildmatch};

#[derive(Clone, Default)]
pub struct Patterns {
    /// In the file's order, each with the byte in which a matching path must end, in lower case.
    /// That byte rules out most patterns before the library is asked.
    list: Vec<(Option<u8>, Pattern)>,
}

impl Patterns {
    pub fn add(&mut self, mut text: Vec<u8>) {
        // Git does the same, and so drops a CR from a last line that has no LF.
        text.push(b'\n');
        let reads_dollar_as_precious = false;
        for (pattern, ..) in gix_ignore::parse(&text, reads_dollar_as_precious) {
            let last_byte = match pattern.text.last() {
                None | Some(b'*' | b'?' | b']') => None,
                Some(byte) => Some(byte.to_ascii_lowercase()),
            };
            self.list.push((last_byte, pattern));
        }
    }

    /// Whether the last pattern that matches `path` ignores it, if one matches. The path is
    /// relative to the folder of the ignore file.
    pub fn verdict(&self, path: &[u8], is_folder: bool, case: Case) -> Option<bool> {
        let last_byte = path.last()?.to_ascii_lowercase();
        let name_start = path.rfind_byte(b'/').map(|slash| slash + 1);
        for (required, pattern) in self.list.iter().rev() {
            if required.is_none_or(|byte| byte == last_byte)
                && matches(pattern, path, name_start, is_folder, case)
            {
                return Some(!pattern.is_negative());
            }
        }
        None
    }

    /// Debian ends the `.gitignore` of some source packages with `/*` and `!/debian/`. Those lines
    /// describe the packagers' repository, which holds `debian/` alone, and not the archive.
    pub fn drop_debian_packaging(&mut self) {
        let is_stanza = |lines: &[(Option<u8>, Pattern)]| {
            lines[0].1.to_string() == "/*" && lines[1].1.to_string() == "!/debian/"
        };
        if self.list.last_chunk::<2>().is_some_and(|lines| is_stanza(lines)) {
            self.list.truncate(self.list.len() - 2);
        }
    }

    /// Drops the patterns, such as `*` and `out/**`, that match every name in `folder`. One that an
    /// `is_exception` pattern follows stays, because it is the start of an allow-list.
    pub fn drop_catch_alls(
        &mut self,
        folder: &[u8],
        case: Case,
        is_exception: fn(&Pattern) -> bool,
    ) {
        let any_file = [folder, b"\0"].concat();
        let name_start = any_file.rfind_byte(b'/').map(|slash| slash + 1);
        let allowed = self.list.iter().rposition(|(_, pattern)| is_exception(pattern));
        let mut rest = self.list.split_off(allowed.map_or(0, |at| at + 1));
        rest.retain(|(_, pattern)| {
            let is_catch_all = last_segment(pattern).iter().all(|byte| *byte == b'*');
            pattern.is_negative()
                || !is_catch_all
                || !matches(pattern, &any_file, name_start, false, case)
        });
        self.list.append(&mut rest);
    }

    pub fn has(&self, is_wanted: fn(&Pattern) -> bool) -> bool {
        self.list.iter().any(|(_, pattern)| is_wanted(pattern))
    }
}

/// Whether a pattern lets in more than a placeholder such as `.gitkeep`.
pub fn allows_content(pattern: &Pattern) -> bool {
    pattern.is_negative() && !last_segment(pattern).starts_with(b".")
}

/// Whether a pattern lets in a type of file wherever it lies, as `!*.py` does.
pub fn allows_file_type(pattern: &Pattern) -> bool {
    let is_for_any_file = pattern.mode.contains(Mode::NO_SUB_DIR)
        && !pattern.mode.intersects(Mode::ABSOLUTE | Mode::MUST_BE_DIR);
    allows_content(pattern) && pattern.has_wildcard() && is_for_any_file
}

fn last_segment(pattern: &Pattern) -> &[u8] {
    pattern.text.rsplit_str("/").next().unwrap_or_default()
}

fn matches(
    pattern: &Pattern,
    path: &[u8],
    name_start: Option<usize>,
    is_folder: bool,
    case: Case,
) -> bool {
    let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
    pattern.matches_repo_relative_path(path.as_bstr(), name_start, Some(is_folder), case, mode)
}
