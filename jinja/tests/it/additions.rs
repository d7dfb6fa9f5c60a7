//! Where whelm does more than a playbook can.

use whelm_jinja::Options;

use crate::{render, render_with};

#[test]
fn dicts_have_the_methods_of_python_2() {
    let template = "{{ d.iteritems() | list }} {{ d.iterkeys() | list }} {{ d.itervalues() | list }}";
    assert_eq!(render(template, "d: {b: 1, a: 2}").unwrap(), "[('b', 1), ('a', 2)] ['b', 'a'] [1, 2]");
}

#[test]
fn extra_variables_replace_magic_ones() {
    let variables = "groups: {all: [a, b, c], web: [a, b], db: [c, b]}, hostvars: {a: {ip: 1}, b: {ip: 2}}";
    assert_eq!(render("{{ groups.web | map('extract', hostvars, 'ip') }}", variables).unwrap(), "[1, 2]");
    assert_eq!(render("{{ lookup('inventory_hostnames', 'web:!db') }}", variables).unwrap(), "a");
}

#[test]
fn a_host_needs_no_inventory() {
    let options = Options { host: Some("web.example.org".into()), ..Options::default() };
    assert_eq!(
        render_with("{{ inventory_hostname_short }} {{ groups.all }}", &options).unwrap(),
        "web ['web.example.org']"
    );
}

#[test]
fn sets_of_strings_keep_the_order_of_first_appearance() {
    assert_eq!(render("{{ ['b', 'c', 'b'] | union(['a', 'c']) }}", "").unwrap(), "['b', 'c', 'a']");
}
