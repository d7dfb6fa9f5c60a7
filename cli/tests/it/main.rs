//! Tests of the built program.

mod conform;
<<<<<<< Updated upstream
mod jinja;
=======
mod images;
>>>>>>> Stashed changes
mod recorded;
mod remote;
mod template;
