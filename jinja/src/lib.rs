//! Renders Jinja templates as Ansible does.
