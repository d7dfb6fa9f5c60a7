//! Tags that reuse text: macros, blocks, and other templates.
//!
//! The helper variable `context` holds the `runtime::Context` that names are resolved in. Another template or a
//! scoped block runs inside a `with` that replaces it.

use itertools::Itertools;
use minijinja::machinery::Token;

use super::frames::Hole;
use super::statements::{Binding, Target};
use super::{Rewriter, emit};
use crate::error::{Result, fail};

#[derive(Default)]
struct Signature<'a> {
    names: Vec<&'a str>,
    required: usize,
}

impl<'a> Rewriter<'a> {
    /// Reads parameters up to `)`, whose values are in the list `arguments`, and writes the tags for their defaults.
    fn signature(&mut self) -> Result<Signature<'a>> {
        let mut signature = Signature::default();
        self.separated(&Token::ParenClose, |this| {
            let (name, argument) = (this.tokens.name()?, format!("arguments[{}]", signature.names.len()));
            this.frames.define(name, argument.clone());
            signature.names.push(name);
            if this.tokens.eat(&Token::Assign) {
                emit!(this, "{{%if {argument}|is_unset%}}");
                this.tag(&format!("set {}=", this.frames.local(name)), Self::expression, "")?;
                this.push("{%endif%}");
            } else if signature.required + 1 < signature.names.len() {
                fail!("`{name}` needs a default, as an earlier parameter has one");
            } else {
                signature.required += 1;
            }
            Ok(())
        })?;
        Ok(signature)
    }

    fn open_macro(&mut self) {
        self.open("{%", "macro body(arguments)%}");
        self.hole(Hole::Closure);
        self.hole(Hole::Declarations);
    }

    /// Ends the macro's frame, and returns the expression for a `runtime::Macro`.
    fn close_macro(
        &mut self,
        end: &'static str,
        name: &str,
        signature: &Signature<'a>,
        outer: usize,
    ) -> Result<String> {
        self.captured(|this| this.tag_body(&[end]))?;
        self.push("{%endmacro%}");
        let implicit = [("caller", -3), ("kwargs", -2), ("varargs", -1)];
        let takes = implicit.map(|(name, index)| self.frames.provide(name, format!("arguments[{index}]")));
        self.frames.leave(outer);
        let names = signature.names.iter().map(|name| format!("'{name}'")).join(",");
        Ok(format!("body|define(context,['{name}',{names}],{},{takes:?})", signature.required))
    }

    pub(super) fn macro_definition(&mut self) -> Result<()> {
        let name = self.tokens.name()?;
        self.tokens.expect(&Token::ParenOpen)?;
        let outer = self.frames.enter(true);
        self.open_macro();
        let signature = self.signature()?;
        let definition = self.close_macro("endmacro", name, &signature, outer)?;
        self.assign(&Target::Name(name), &definition, Binding::Statement);
        Ok(())
    }

    /// The call is put on hold until its body, which comes after it, is a macro.
    pub(super) fn call_block(&mut self) -> Result<()> {
        let (id, outer) = (self.next_serial(), self.frames.enter(true));
        let inner = self.frames.current;
        let (parameters, signature) = self.detached(|this| {
            if this.tokens.eat(&Token::ParenOpen) { this.signature() } else { Ok(Signature::default()) }
        })?;
        self.frames.current = outer;
        self.open("{%", &format!("set call{id}="));
        self.expression()?;
        if self.last_call.end != self.out.len() {
            fail!("`call` needs a call, such as `name()`");
        }
        self.out.replace_range(self.last_call.start..self.last_call.start + "|call".len(), "|hold");
        self.push("%}");
        self.frames.current = inner;
        self.open_macro();
        self.push(&parameters);
        let caller = self.close_macro("endcall", "caller", &signature, outer)?;
        self.print(|this| {
            emit!(this, "call{id}|resume({caller})");
            Ok(())
        })
    }

    pub(super) fn block(&mut self) -> Result<()> {
        let name = self.tokens.name()?;
        let scoped = self.tokens.eat_word("scoped");
        if scoped {
            self.frames.expose("loop");
            self.push("{%with context=context|with_locals(");
            self.hole(Hole::Locals);
            self.push(")%}");
        }
        let required = if self.tokens.eat_word("required") { " required" } else { "" };
        self.open("{%", &format!("block {name}{required}%}}"));
        let outer = self.frames.enter(false);
        self.hole(Hole::Declarations);
        self.tag_body(&["endblock"])?;
        self.tokens.eat_word(name);
        self.frames.current = outer;
        self.push(if scoped { "{%endblock%}{%endwith%}" } else { "{%endblock%}" });
        Ok(())
    }

    pub(super) fn extends(&mut self) -> Result<()> {
        if !self.frames.is_top_level() {
            fail!("`extends` can only stand at the top level");
        }
        (self.extends, self.needs_stack) = (true, true);
        self.push("{%set extending=true%}");
        self.tag("extends ", Self::expression, "|find_template(context,false)")
    }

    /// Whether `with context` or `without context` comes next.
    fn context_clause(&mut self) -> Option<bool> {
        let clause = ["with", "without"]
            .into_iter()
            .find(|word| self.tokens.eat_all(&[Token::Ident(word), Token::Ident("context")]));
        clause.map(|word| word == "with")
    }

    /// Finds the template whose name is in `value`, and puts a context for it in `inner`.
    fn prepare_template(&mut self, ignore_missing: bool, with_context: bool) {
        self.needs_stack = true;
        emit!(self, "{{%set template=value|find_template(context,{ignore_missing})%}}{{%set inner=context|");
        if with_context {
            self.push("share(");
            self.hole(Hole::Locals);
            self.push(")%}");
        } else {
            self.push("isolate%}");
        }
    }

    fn run_template(&mut self) {
        self.push("{%with context=inner%}{%include template%}{%endwith%}");
    }

    pub(super) fn include(&mut self) -> Result<()> {
        self.tag("set value=", Self::expression, "")?;
        let ignore_missing = self.tokens.eat_all(&[Token::Ident("ignore"), Token::Ident("missing")]);
        let with_context = self.context_clause().unwrap_or(true);
        self.prepare_template(ignore_missing, with_context);
        self.push("{%if template%}");
        self.run_template();
        self.push("{%endif%}");
        Ok(())
    }

    /// Leaves the module in `value`.
    fn load_module(&mut self, with_context: Option<bool>) {
        self.prepare_template(false, with_context.unwrap_or(false));
        self.push("{%set value=inner|known_module(template)%}{%if not value%}{%set value|module(inner,template)%}");
        self.run_template();
        self.push("{%endset%}{%endif%}");
    }

    pub(super) fn import(&mut self) -> Result<()> {
        self.tag("set value=", Self::expression, "")?;
        self.tokens.expect(&Token::Ident("as"))?;
        let (name, with_context) = (self.tokens.name()?, self.context_clause());
        self.load_module(with_context);
        self.assign(&Target::Name(name), "value", Binding::Import);
        Ok(())
    }

    pub(super) fn import_names(&mut self) -> Result<()> {
        self.tag("set value=", Self::expression, "")?;
        self.tokens.expect(&Token::Ident("import"))?;
        let mut names = Vec::new();
        let with_context = loop {
            if let Some(with_context) = self.context_clause() {
                break Some(with_context);
            }
            let name = self.tokens.name()?;
            if name.starts_with('_') {
                fail!("`{name}` cannot be imported, as it starts with an underscore");
            }
            names.push((name, if self.tokens.eat_word("as") { self.tokens.name()? } else { name }));
            if !self.tokens.eat(&Token::Comma) {
                break self.context_clause();
            }
        };
        self.load_module(with_context);
        for (name, alias) in names {
            self.assign(&Target::Name(alias), &format!("value|get('{name}')"), Binding::Import);
        }
        Ok(())
    }
}
