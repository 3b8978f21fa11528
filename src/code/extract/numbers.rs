//! Hiding long tables of numbers from the parser. They name nothing, and fill most of the files
//! whose trees are too large.

/// A shorter run is left as it is.
const LEAST_RUN_BYTES: usize = 1024;

/// The text with blanks for the long runs of items that hold only numbers, such as `1, 2,` or
/// `{1, 2}, {3, 4},`. A run starts and ends after a comma, so its list keeps its form. It is `None`
/// if there is no such run.
pub fn without_tables(text: &[u8]) -> Option<Vec<u8>> {
    let mut thinned = None;
    let mut at = 0;
    while let Some(comma) = memchr::memchr(b',', &text[at..]) {
        let start = at + comma + 1;
        let (length, looked_at) = run_at(&text[start..]);
        if length >= LEAST_RUN_BYTES {
            let run = &mut thinned.get_or_insert_with(|| text.to_vec())[start..][..length];
            for line in run.split_mut(|byte| *byte == b'\n') {
                line.fill(b' ');
            }
        }
        // A long item that was given up is not searched again, which keeps the time linear.
        at = start + looked_at;
    }
    thinned
}

/// The length of the run at the start of a text, and how far it took looking to tell.
fn run_at(text: &[u8]) -> (usize, usize) {
    let (mut length, mut closers, mut has_item) = (0, Vec::new(), false);
    let mut at = 0;
    while let Some(byte) = text.get(at) {
        match byte {
            b',' if has_item => {
                has_item = false;
                if closers.is_empty() {
                    length = at + 1;
                }
            }
            b'(' if !has_item => closers.push(b')'),
            b'[' if !has_item => closers.push(b']'),
            b'{' if !has_item => closers.push(b'}'),
            _ if closers.pop_if(|closer| closer == byte).is_some() => has_item = true,
            b'-' | b'+' if !has_item => {}
            b'0'..=b'9' if !has_item => {
                at += number_length(&text[at..]) - 1;
                has_item = true;
            }
            _ if byte.is_ascii_whitespace() => {}
            _ => break,
        }
        at += 1;
    }
    (length, at)
}

fn number_length(text: &[u8]) -> usize {
    let goes_on = |pair: &[u8]| match pair {
        [b'e' | b'E', b'-' | b'+'] => true,
        [b'.', next] => next.is_ascii_digit(),
        [_, next] => next.is_ascii_alphanumeric() || matches!(next, b'.' | b'_'),
        _ => false,
    };
    1 + text.windows(2).take_while(|pair| goes_on(pair)).count()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("0x1F, ", Some("t = [a, b]"))]
    #[case("{-1.5e-3f, {2,},},\n", Some("t = [a, b]"))]
    #[case("1, name, ", None)]
    #[case("1.max, ", None)]
    #[case("1,, ", None)]
    #[case("(1, 2], ", None)]
    #[case("1 2, ", None)]
    fn only_whole_items_of_numbers_are_hidden(#[case] item: &str, #[case] left: Option<&str>) {
        let text = format!("t = [a, {}b]", item.repeat(500));
        let thinned =
            without_tables(text.as_bytes()).map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(thinned.iter().all(|thinned| thinned.len() == text.len()));
        let words = thinned.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        assert_eq!(words.as_deref(), left);
    }
}
