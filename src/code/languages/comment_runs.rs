//! Joining a long run of comment lines into a few, each byte keeping its offset.
//!
//! At every line of a run, the scanners of Python and PHP look ahead to its end, which takes
//! quadratic time.

/// A shorter run is left alone.
const LONG_RUN: usize = 32;
/// At each end of a long run, this many of the breaks that tell where a comment belongs stay.
const KEPT_BREAKS: usize = 8;

/// The blanks from the end of one comment line to the start of the next.
struct LineBreak {
    start: usize,
    end: usize,
    /// It holds a blank line, or the indentation changes.
    is_telling: bool,
}

/// `None` if the text has no long run of lines that start with `marker`.
pub fn joined(text: &str, marker: &str) -> Option<Vec<u8>> {
    let mut joined: Option<Vec<u8>> = None;
    let mut join = |run: &mut Vec<LineBreak>| {
        if run.len() >= LONG_RUN {
            blank_breaks(joined.get_or_insert_with(|| text.as_bytes().to_vec()), run);
        }
        run.clear();
    };
    let (mut run, mut offset) = (Vec::new(), 0);
    // The end, the indentation and the number of the run's last line.
    let mut previous: Option<(usize, usize, usize)> = None;
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let code = line.trim_ascii_start();
        let indentation = line.len() - code.len();
        if code.starts_with(marker) {
            if let Some((start, last_indentation, last_number)) = previous {
                let is_telling = indentation != last_indentation || number > last_number + 1;
                run.push(LineBreak { start, end: offset + indentation, is_telling });
            }
            previous = Some((offset + line.trim_ascii_end().len(), indentation, number));
        } else if !code.is_empty() {
            join(&mut run);
            previous = None;
        }
        offset += line.len();
    }
    join(&mut run);
    joined
}

fn blank_breaks(text: &mut [u8], run: &[LineBreak]) {
    let telling = run.iter().filter(|line_break| line_break.is_telling).count();
    let mut seen = 0;
    for LineBreak { start, end, is_telling } in run {
        seen += usize::from(*is_telling);
        let stays = *is_telling && (seen <= KEPT_BREAKS || seen + KEPT_BREAKS > telling);
        if !stays {
            text[*start..*end].fill(b' ');
        }
    }
}
