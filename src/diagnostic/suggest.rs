//! From a wrong name to the right one.

/// Names past this length are not typed by hand, and comparing them takes quadratic time.
const LONGEST_COMPARED: usize = 100;
const MOST_LISTED: usize = 12;

/// The known name that a slip of the hand could have turned into `wrong`.
pub(crate) fn nearest<'a>(
    wrong: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if wrong.len() > LONGEST_COMPARED {
        return None;
    }
    let wrong = wrong.to_lowercase();
    let slips = wrong.chars().count().div_ceil(3);
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(wrong.len()) <= 2 * slips)
        .map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= slips && distance < wrong.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// A remedy for a wrong name: the nearest of the known ones, or else a list of them.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(wrong, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none, so leave it out".to_owned(),
        None => format!("choose from {}", listing(known)),
    }
}

/// "`a`, `b` and `c`", cut short if there are many.
pub(crate) fn listing<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(MOST_LISTED);
    let mut parts: Vec<String> = shown.map(|name| format!("`{name}`")).collect();
    let last = match names.count() {
        0 => parts.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_corrected_and_strangers_get_the_list() {
        let known = ["probability", "weight", "Exit"];
        assert_eq!(suggestion("probabilty", known), "did you mean `probability`?");
        assert_eq!(suggestion("EXIT", known), "did you mean `Exit`?");
        assert_eq!(suggestion("colour", known), "choose from `probability`, `weight` and `Exit`");
    }
}
