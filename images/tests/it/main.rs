mod corpus;
mod finding;
mod updating;

/// The text with `OLD` and `NEW` spelled out as the digits of two digests.
fn with_digests(text: &str) -> String {
    text.replace("OLD", &"ab".repeat(32)).replace("NEW", &"cd".repeat(32))
}
