mod certificates;
mod examples;
mod limits;
mod world;

use whelm_engine::{Context, Limits, MissingKey, Result, Source, Syntax, Value};
use whelm_funcs::{HELM_4, Settings, World};

fn render_in(cx: &Context, template: &str) -> Result<String> {
    let source = Source::new("test", template.as_bytes());
    let out = whelm_engine::render(cx, &source, &Syntax::new(&HELM_4), MissingKey::Zero, &Value::Nil)?;
    Ok(String::from_utf8_lossy(&out).into())
}

fn render_with(settings: Settings, template: &str) -> Result<String> {
    render_in(&World::context(settings, Limits::DEFAULT), template)
}

fn render(template: &str) -> Result<String> {
    render_with(Settings::default(), template)
}
