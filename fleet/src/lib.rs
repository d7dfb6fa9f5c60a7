//! Turns a Rancher Fleet bundle and its clusters into releases.
