//! What is whelm's own: its messages, limits and additions. `conformance/cases/ansible` has what must equal Ansible.

mod additions;
mod limits;
mod messages;
mod robustness;

use whelm_jinja::{Options, Template};

/// Renders `template` with inline YAML `variables`, to its text or its error message.
fn render(template: &str, variables: &str) -> Result<String, String> {
    render_with(template, &Options { extra_vars: vec![format!("{{{variables}}}")], ..Options::default() })
}

fn render_with(template: &str, options: &Options) -> Result<String, String> {
    let rendered = whelm_jinja::render(Template::Text(template.into()), options).map_err(|error| error.to_string())?;
    Ok(String::from_utf8_lossy(&rendered).into_owned())
}

#[track_caller]
fn assert_says(result: Result<String, String>, fragments: &[&str]) {
    let message = result.unwrap_err();
    for fragment in fragments {
        assert!(message.contains(fragment), "expected {fragment:?} in:\n{message}");
    }
}
