//! Records cases from the real tools, replays them and compares outputs.
