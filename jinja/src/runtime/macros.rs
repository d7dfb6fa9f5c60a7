//! Macros, with Jinja2's rules for their arguments.

use minijinja::State;

use super::Output;
use super::bridge::Foreign;
use crate::error::{Error, Result, fail};
use crate::limits;
use crate::python::{Args, Object, Text, Undefined, Value};

#[derive(Debug)]
pub struct Macro {
    /// minijinja's macro. Its one argument lists the parameters' values, then `caller`, `kwargs` and `varargs`.
    pub body: Foreign,
    pub name: Text,
    pub parameters: Vec<Text>,
    /// How many parameters lack a default.
    pub required: usize,
    pub takes_caller: bool,
    pub takes_kwargs: bool,
    pub takes_varargs: bool,
    pub output: Output,
}

impl Macro {
    pub fn invoke(&self, state: &mut State<'_, '_>, args: Args) -> Result<Value, minijinja::Error> {
        let arguments = self.bind(args)?;
        let text = limits::descend(|| self.body.call(state, &[arguments.into()]))?;
        Ok(self.output.convert(Value::from(&text).to_text()?)?)
    }

    fn bind(&self, mut args: Args) -> Result<Vec<Foreign>> {
        let mut positional = std::mem::take(&mut args.positional).into_iter();
        let mut bound = Vec::with_capacity(self.parameters.len() + 3);
        for (index, name) in self.parameters.iter().enumerate() {
            bound.push(match positional.next().or_else(|| args.take(name)) {
                Some(value) => value.into(),
                None if index >= self.required => Foreign::UNDEFINED,
                None => {
                    let name = name.clone();
                    Value::from(Undefined::new(move || {
                        Error::new(format!("the macro was called without `{name}`")).about(&name)
                    }))
                    .into()
                }
            });
        }
        let caller = self.takes_caller.then(|| args.take("caller")).flatten();
        if let Some((keyword, _)) = args.keywords.first().filter(|_| !self.takes_kwargs) {
            let error = Error::new(format!("the macro `{}` takes no further argument `{keyword}`", self.name));
            return Err(error.suggest(keyword, self.parameters.iter().map(|name| &**name)));
        } else if positional.len() > 0 && !self.takes_varargs {
            fail!("the macro `{}` takes at most {} arguments", self.name, self.parameters.len());
        }
        let caller = caller.unwrap_or_else(|| Undefined::because("the macro was not called by a `call` tag").into());
        bound.extend([caller, args.keyword_dict().into(), Value::tuple(positional)].map(Foreign::from));
        Ok(bound)
    }
}

impl Object for Macro {
    fn type_name(&self) -> &'static str {
        "Macro"
    }

    fn attribute(&self, name: &str) -> Option<Value> {
        Some(match name {
            "name" => self.name.clone().into(),
            "arguments" => Value::tuple(self.parameters.iter().cloned().map(Value::Str)),
            "caller" => self.takes_caller.into(),
            "catch_kwargs" => self.takes_kwargs.into(),
            "catch_varargs" => self.takes_varargs.into(),
            _ => return None,
        })
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn text(&self) -> Result<String> {
        Ok(format!("<Macro '{}'>", self.name))
    }
}
