//! Text under keys, which `gen --format script` joins along a test.

/// The labels of a model, state or arc. Each is whole lines.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels(Vec<(String, String)>);

impl Labels {
    /// The text under a key; empty if there is none.
    pub fn get(&self, key: &str) -> &str {
        self.0.iter().find(|label| label.0 == key).map_or("", |label| &label.1)
    }

    /// The keys that have a label.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|label| label.0.as_str())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds lines after those that the key already has.
    pub(crate) fn add(&mut self, key: &str, text: &str) {
        let known = self.keys().position(|known| known == key);
        let place = known.unwrap_or_else(|| {
            self.0.push((key.to_owned(), String::new()));
            self.0.len() - 1
        });
        for line in text.lines() {
            self.0[place].1.extend([line, "\n"]);
        }
    }

    pub(crate) fn append(&mut self, other: &Self) {
        other.0.iter().for_each(|(key, text)| self.add(key, text));
    }

    /// Adds text that stood between brackets or tags. If it starts on a line of its own, it was
    /// laid out to suit the model file, so the indentation that all its lines share is dropped.
    pub(crate) fn add_block(&mut self, key: &str, text: &str) {
        let block = match text.split_once('\n') {
            Some((first, rest)) if first.trim().is_empty() => rest.trim_end(),
            _ => return self.add(key, text),
        };
        let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let written = block.lines().filter(|line| !line.trim().is_empty());
        let shared = written.map(indentation).min().unwrap_or(0);
        let lines: Vec<&str> = block.lines().map(|line| line.get(shared..).unwrap_or("")).collect();
        self.add(key, &lines.join("\n"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_block_on_its_own_lines_loses_its_indentation() {
        let mut labels = Labels::default();
        labels.add_block("py", "\r\n    if a:\r\n\r\n      b()\r\n  ");
        labels.add_block("py", "  c()");
        assert_eq!(labels.get("py"), "if a:\n\n  b()\n  c()\n");
    }
}
