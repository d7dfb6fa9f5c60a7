//! Go's text/template, with Go's values and printing.
