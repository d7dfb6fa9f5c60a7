//! What a run gave, and when two runs count as the same.

use crate::short_diff;

/// Scripts and Argo CD read Helm's words from these on. The rest of a message is whelm's to improve.
const PROMISED_WORDS: [&str; 3] = [
    "execution error at (",
    "found in Chart.yaml, but missing in charts/ directory",
    "found in requirements.yaml, but missing in charts/ directory",
];

/// What a run gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// Standard output, then each file written under `out/`.
    pub output: Vec<u8>,
    /// Standard error, if the program failed.
    pub error: Option<String>,
}

impl Answer {
    /// How `ours` falls short of this answer, which is the real tool's.
    pub fn fault_in(&self, ours: &Self) -> Option<String> {
        self.fault_in_outcome(ours)
            .or_else(|| (self.output != ours.output).then(|| short_diff(&self.output, &ours.output)))
    }

    /// Like [`Self::fault_in`], without regard to the output.
    pub fn fault_in_outcome(&self, ours: &Self) -> Option<String> {
        match (&self.error, &ours.error) {
            (None, None) => None,
            (None, Some(error)) => Some(format!("only whelm fails: {}", error.trim())),
            (Some(error), None) => Some(format!("whelm succeeds, and should fail: {}", error.trim())),
            (Some(_), Some(error)) if error.trim().is_empty() => Some("whelm fails without a message".into()),
            (Some(_), Some(error)) => {
                let missing = self.promised_words().filter(|words| !error.contains(words))?;
                Some(format!("whelm should say {missing:?}, and says: {}", error.trim()))
            }
        }
    }

    /// The part of the error that whelm must repeat.
    pub fn promised_words(&self) -> Option<&str> {
        let error = self.error.as_deref()?;
        let (start, words) = PROMISED_WORDS.iter().find_map(|words| Some((error.find(words)?, *words)))?;
        if words.ends_with('(') { error[start..].split('\n').next() } else { Some(words) }
    }

    /// Whether both ask the same of whelm.
    pub fn is_equivalent_to(&self, other: &Self) -> bool {
        (&self.output, self.error.is_some(), self.promised_words())
            == (&other.output, other.error.is_some(), other.promised_words())
    }
}

#[cfg(test)]
mod tests {
    use super::Answer;

    fn failure(message: &str) -> Answer {
        Answer { output: Vec::new(), error: Some(message.into()) }
    }

    #[test]
    fn only_promised_words_must_be_repeated() {
        let helm = failure("Error: execution error at (a/t.yaml:1:3): no\n\nUse --debug");
        assert_eq!(helm.fault_in(&failure("Error: execution error at (a/t.yaml:1:3): no\n --> here")), None);
        assert!(helm.fault_in(&failure("Error: execution error at (a/t.yaml:1:4): no")).is_some());
        assert_eq!(failure("Error: parse error").fault_in(&failure("Error: unclosed action")), None);
    }

    #[test]
    fn failing_and_succeeding_never_agree() {
        assert!(failure("no").fault_in(&Answer::default()).is_some());
        assert!(Answer::default().fault_in(&failure("no")).is_some());
        assert!(failure("no").fault_in(&failure("\n")).is_some());
    }
}
