//! "Did you mean": the candidate that a misspelt word is closest to.

/// Bounds on the work for one word, which keep errors cheap in a huge program.
const MAX_CANDIDATES: usize = 2000;
const MAX_LENGTH: usize = 40;

/// The candidate that differs from `word` only in case, or else in the fewest edits, up to one for
/// every three letters. The earliest wins a tie.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_LENGTH {
        return None;
    }
    let allowed = word.len() / 3;
    let distance = |candidate: &str| {
        if candidate.eq_ignore_ascii_case(word) { 0 } else { strsim::osa_distance(word, candidate) }
    };
    candidates
        .into_iter()
        .take(MAX_CANDIDATES)
        .filter(|&candidate| candidate != word && candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}
