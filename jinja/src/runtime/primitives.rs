//! The filters that rewritten templates are made of. Templates as users write them cannot name these.

use itertools::Itertools;
use minijinja::value::Rest;
use minijinja::{AutoEscape, Environment, State};

use super::bridge::{self, Foreign, items, object};
use super::context::Context;
use super::globals::Namespace;
use super::loops::Loop;
use super::macros::Macro;
use crate::error::{Error, Result};
use crate::plugins::{self, Ambient, Kind};
use crate::python::arithmetic::{self, Operator};
use crate::python::{Args, Dict, Object, Text, Undefined, Value, compare, text};

type Outcome = Result<Foreign, minijinja::Error>;
type Unary = fn(&Foreign) -> Result<Value>;

pub fn register(environment: &mut Environment<'static>) {
    register_operators(environment);
    register_calls(environment);
    register_statements(environment);
    register_contexts(environment);
}

fn done(result: Result<impl Into<Value>>) -> Outcome {
    Ok(result?.into().into())
}

fn values(list: &Foreign) -> impl Iterator<Item = Value> {
    items(list).map(|item| Value::from(&item))
}

fn register_operators(environment: &mut Environment<'static>) {
    for (name, operator) in [
        ("add", Operator::Add),
        ("subtract", Operator::Subtract),
        ("multiply", Operator::Multiply),
        ("divide", Operator::Divide),
        ("floor_divide", Operator::FloorDivide),
        ("modulo", Operator::Modulo),
        ("power", Operator::Power),
    ] {
        environment
            .add_filter(name, move |left: &Foreign, right: &Foreign| done(operator.apply(&left.into(), &right.into())));
    }
    let unary: [(&str, Unary); 9] = [
        ("minus", |value| arithmetic::signed(&value.into(), -1)),
        ("plus", |value| arithmetic::signed(&value.into(), 1)),
        ("negate", |value| Ok((!Value::from(value).truthy()?).into())),
        ("nothing", |_| Ok(Undefined::LENIENT.into())),
        ("is_unset", |value| Ok(value.is_undefined().into())),
        ("list", |list| Ok(Value::list(values(list)))),
        ("tuple", |list| Ok(Value::tuple(values(list)))),
        ("dict", |list| Ok(Dict::try_from_pairs(values(list).tuples().map(Ok))?.into())),
        // The result of a filter block is printed without Ansible's `finalize`.
        ("filter_output", |value| Ok(Value::from(value).to_text()?.into())),
    ];
    for (name, function) in unary {
        environment.add_filter(name, move |value: &Foreign| done(function(value)));
    }
    environment.add_filter("usable", |value: &Foreign| -> Outcome {
        Ok(Value::from(value).check_usable().map(|()| value.clone())?)
    });
    environment.add_filter("printed", |value: &Foreign| -> Outcome { Ok((&*bridge::finalize(&value.into())?).into()) });
    environment.add_filter("compare", |first: &Foreign, rest: &[Foreign]| done(compare_chain(first.into(), rest)));
    environment.add_filter(
        "concatenate",
        |state: &State<'_, '_>, first: &Foreign, others: &Foreign, is_constant: bool| {
            done(concatenate(std::iter::once(first.into()).chain(values(others)), state.autoescape() && !is_constant))
        },
    );
    environment.add_filter("get", |state: &mut State<'_, '_>, owner: &Foreign, names: &[Foreign]| {
        names
            .iter()
            .try_fold(owner.into(), |owner, name| member(state, &owner, &name.into(), Value::attribute))
            .map(Foreign::from)
    });
    environment.add_filter("item", |state: &mut State<'_, '_>, owner: &Foreign, parts: &[Foreign]| {
        let part = |index: usize| parts.get(index).map_or(Value::None, Value::from);
        match parts {
            [key] => member(state, &owner.into(), &key.into(), Value::item).map(Foreign::from),
            _ => done(Value::from(owner).slice(&part(0), &part(1), &part(2))),
        }
    });
}

fn member(
    state: &mut State<'_, '_>,
    owner: &Value,
    key: &Value,
    find: fn(&Value, &Value) -> Result<Value>,
) -> Result<Value, minijinja::Error> {
    if let (Some(own), Some(name)) = (owner.downcast::<Loop>(), key.as_str())
        && let Some(found) = own.attribute_ahead(state, name)?
    {
        return Ok(found);
    }
    Ok(find(owner, key)?)
}

/// `a < b <= c`, given as operators and operands in turn.
fn compare_chain(mut left: Value, rest: &[Foreign]) -> Result<bool> {
    for (operator, right) in rest.iter().tuples() {
        let right = Value::from(right);
        if !compare::holds(&left, operator.as_str().unwrap_or_default(), &right)? {
            return Ok(false);
        }
        left = right;
    }
    Ok(true)
}

fn concatenate(values: impl Iterator<Item = Value>, autoescape: bool) -> Result<Value> {
    let pieces = values.map(|value| value.to_text()).collect::<Result<Vec<_>>>()?;
    text::join_escaping(&pieces, &"".into(), autoescape).map(Value::Str)
}

/// Arguments other than plain positional ones, and calls that wait for their `caller`.
#[derive(Debug)]
struct Packed {
    function: Value,
    args: Args,
}

impl Object for Packed {
    fn type_name(&self) -> &'static str {
        "arguments"
    }
}

fn pack(args: Args) -> Value {
    Value::object(Packed { function: Value::None, args })
}

fn unpack_arguments(arguments: &[Foreign]) -> Args {
    let mut args = Args::default();
    for argument in arguments {
        match bridge::downcast::<Packed>(argument) {
            Some(packed) => {
                args.positional.extend_from_slice(&packed.args.positional);
                args.keywords.extend_from_slice(&packed.args.keywords);
            }
            None => args.positional.push(argument.into()),
        }
    }
    args
}

fn keywords(pairs: impl IntoIterator<Item = (Value, Value)>) -> Result<Value> {
    let keywords = pairs.into_iter().map(|(name, value)| Ok((name.text()?.clone(), value))).collect::<Result<_>>()?;
    Ok(pack(Args { positional: Vec::new(), keywords }))
}

fn call(state: &mut State<'_, '_>, function: &Value, args: Args) -> Outcome {
    match (function, function.downcast::<Macro>(), function.downcast::<Loop>()) {
        (_, Some(own), _) => Ok(own.invoke(state, args)?.into()),
        (_, _, Some(own)) => own.recurse(state, args),
        (Value::Object(object), ..) => done(object.call(args)),
        _ => Err(function.expected("something to call").into()),
    }
}

fn register_calls(environment: &mut Environment<'static>) {
    environment.add_filter("keyword", |name: &Foreign, value: &Foreign| done(keywords([(name.into(), value.into())])));
    environment.add_filter("spread", |list: &Foreign| done(Value::from(list).to_vec().map(Args::new).map(pack)));
    environment.add_filter("spread_keywords", |dict: &Foreign| {
        done(Value::from(dict).dict().and_then(|dict| keywords(dict.pairs())))
    });
    environment.add_filter("call", |state: &mut State<'_, '_>, function: &Foreign, arguments: &[Foreign]| {
        call(state, &function.into(), unpack_arguments(arguments))
    });
    environment.add_filter("hold", |function: &Foreign, arguments: &[Foreign]| {
        Foreign::from(Value::object(Packed { function: function.into(), args: unpack_arguments(arguments) }))
    });
    environment.add_filter("resume", |state: &mut State<'_, '_>, held: &Foreign, caller: &Foreign| {
        let Packed { function, args } = object(held)?;
        let mut args = args.clone();
        args.keywords.push(("caller".into(), caller.into()));
        call(state, function, args)
    });
    for (name, kind) in [("filter", Kind::Filter), ("test", Kind::Test)] {
        environment.add_filter(
            name,
            move |state: &State<'_, '_>, value: &Foreign, name: &str, arguments: &[Foreign]| {
                done(plugins::find(kind, name)?.apply(&value.into(), unpack_arguments(arguments), state))
            },
        );
    }
    for (kind, name) in plugins::COMMON {
        environment.add_filter(name, move |state: &State<'_, '_>, value: &Foreign, arguments: &[Foreign]| {
            done(plugins::find(kind, name)?.apply(&value.into(), unpack_arguments(arguments), state))
        });
    }
    environment.add_filter(
        "define",
        |body: &Foreign, context: &Foreign, names: &Foreign, required: usize, takes: &Foreign| {
            let mut names = items(names).map(|name| Text::from(name.as_str().unwrap_or_default()));
            let (takes_caller, takes_kwargs, takes_varargs) =
                items(takes).map(|flag| flag.is_true()).next_tuple().unwrap_or_default();
            done(Ok(Value::object(Macro {
                body: body.clone(),
                name: names.next().unwrap_or_else(|| "".into()),
                parameters: names.collect(),
                required,
                takes_caller,
                takes_kwargs,
                takes_varargs,
                output: object::<Context>(context)?.run.output,
            })))
        },
    );
}

impl Ambient for State<'_, '_> {
    fn autoescape(&self) -> bool {
        *self.auto_escape() != AutoEscape::None
    }

    fn newline(&self) -> Result<String> {
        Ok(object::<Context>(&self.lookup("context").unwrap_or_default())?.run.settings.newline.to_string())
    }
}

fn register_statements(environment: &mut Environment<'static>) {
    environment.add_filter("start_loop", |items: &Foreign, Rest(rest): Rest<Foreign>| {
        let mut rest = rest.into_iter();
        let (condition, again) = (rest.next().filter(|condition| !condition.is_none()), rest.next());
        let depth = rest.next().and_then(|depth| depth.as_usize()).unwrap_or(0);
        done(Loop::new(items.into(), condition, again, depth).map(Value::object))
    });
    environment.add_filter("passes", |own: Foreign| {
        let is_running = move || object::<Loop>(&own).is_ok_and(|own| !own.is_finished());
        Foreign::make_one_shot_iterator(std::iter::from_fn(move || is_running().then_some(())))
    });
    environment.add_filter("advance", |state: &mut State<'_, '_>, own: &Foreign| object::<Loop>(own)?.advance(state));
    environment.add_filter("charge", |state: &State<'_, '_>, bytes: u64| state.consume_fuel(bytes / 8).map(|()| ""));
    environment.add_filter("current", |own: &Foreign| done(object(own).map(Loop::current)));
    environment.add_filter("was_empty", |own: &Foreign| done(object(own).map(Loop::was_empty)));
    environment.add_filter("unpack", |value: &Foreign, count: usize| -> Outcome {
        let parts = Value::from(value).to_vec()?;
        if parts.len() != count {
            return Err(Error::new(format!("cannot unpack {} items into {count} names", parts.len())).into());
        }
        Ok(parts.into_iter().map(Foreign::from).collect::<Vec<_>>().into())
    });
    environment.add_filter("set_attribute", |owner: &Foreign, name: &str, value: &Foreign| {
        let namespace = bridge::downcast::<Namespace>(owner)
            .ok_or_else(|| Error::new("only the attributes of a `namespace()` can be assigned"));
        done(namespace.map(|namespace| namespace.0.set(name, value.into())).map(|()| Value::None))
    });
    environment.add_filter("captured", |text: &Foreign, context: &Foreign| {
        done(object::<Context>(context)?.run.output.convert(Value::from(text).to_text()?))
    });
}

/// A list of names and values in turn, without those not assigned yet.
fn locals(list: &Foreign) -> Result<Dict> {
    let assigned = items(list).tuples().filter(|(_, value)| !value.is_undefined());
    Dict::try_from_pairs(assigned.map(|(name, value)| Ok(((&name).into(), (&value).into()))))
}

fn register_contexts(environment: &mut Environment<'static>) {
    environment.add_filter("resolve", |state: &State<'_, '_>, context: &Foreign, name: &str, line: usize| {
        let context = object::<Context>(context)?;
        // The error belongs to the first use of the name, not to the top of its frame.
        done(
            context
                .resolve(name)
                .map_err(|error| context.run.scope.engine().locate(error.about(name), state.name(), line).settled()),
        )
    });
    environment.add_filter("export", |value: &Foreign, context: &Foreign, name: &str, is_public: bool| -> Outcome {
        object::<Context>(context)?.export(name, value.into(), is_public);
        Ok(value.clone())
    });
    environment.add_filter("find_template", |names: &Foreign, context: &Foreign, ignore_missing: bool| -> Outcome {
        Ok(object::<Context>(context)?.run.find_template(&names.into(), ignore_missing)?.into())
    });
    environment.add_filter("share", |context: &Foreign, list: &Foreign| {
        done(Ok(Value::object(object::<Context>(context)?.share(&locals(list)?))))
    });
    environment.add_filter("with_locals", |context: &Foreign, list: &Foreign| {
        done(Ok(Value::object(object::<Context>(context)?.with_locals(&locals(list)?))))
    });
    environment
        .add_filter("isolate", |context: &Foreign| done(object(context).map(Context::isolate).map(Value::object)));
    environment.add_filter("module", |body: &Foreign, context: &Foreign, template: &str| {
        done(Ok(object::<Context>(context)?.module(template, Value::from(body).to_text()?)))
    });
    environment.add_filter("known_module", |context: &Foreign, template: &str| {
        done(Ok(object::<Context>(context)?.known_module(template)))
    });
    environment.add_filter("constant", |value: &Foreign, context: &Foreign| {
        done(object::<Context>(context)?.run.constant(&value.into()))
    });
}
