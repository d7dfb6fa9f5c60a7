//! `conformance generate`

mod grammar;
mod referee;
mod trial;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use fastrand::Rng;
use rayon::prelude::*;
use whelm_conformance::Program;

use grammar::Grammar;
use referee::{Referee, Tally};
use trial::{Kind, Trial};

/// Compare whelm with real Helm on generated cases, and print those that differ in the form of recorded ones
#[derive(clap::Args)]
pub struct Args {
    /// The Helms to compare with, which take turns round by round
    #[arg(required = true)]
    helms: Vec<PathBuf>,
    /// The whelm to check, built from the same source as this program
    #[arg(long, default_value = "target/debug/whelm")]
    whelm: PathBuf,
    /// The seed of the first round; each later one takes the next number
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many rounds of each family to run
    #[arg(long, default_value_t = 3)]
    rounds: u64,
    /// Only the families whose name holds this text
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let (grammar, whelm) = (Grammar::load()?, std::path::absolute(&args.whelm)?);
    let helms: Vec<_> = args.helms.iter().map(|path| Program::helm(path)).collect::<Result<_>>()?;
    let is_wanted = |rule: &&str| args.only.is_empty() || args.only.iter().any(|text| rule.contains(text));
    let families: Vec<_> =
        grammar.rules().filter(is_wanted).filter_map(|rule| Some((rule, Kind::of_rule(rule)?))).collect();
    ensure!(!families.is_empty(), "no family has such a name");

    let seeds = (args.seed..args.seed + args.rounds).zip(helms.iter().cycle());
    let rounds: Vec<_> = seeds.flat_map(|round| families.iter().map(move |family| (round, *family))).collect();
    let play = |&((seed, helm), (family, kind)): &((u64, &Program), (&str, Kind))| -> Result<Tally> {
        let whelm = Program { path: whelm.clone(), version: helm.version.clone() };
        let mut referee = Referee { helm, whelm, tally: Tally::default() };
        referee.judge(kind, &trials(&grammar, family, kind, seed))?;
        for (number, fault) in referee.tally.faults.iter().enumerate() {
            println!("# Helm {}\n[{}-{seed}-{number}]\n{fault}\n", helm.version, family.replace('/', "-"));
        }
        Ok(referee.tally)
    };
    let tallies: Vec<_> = rounds.par_iter().map(play).collect::<Result<_>>()?;

    let mut totals: BTreeMap<String, [usize; 4]> = BTreeMap::new();
    for (((_, helm), (family, _)), tally) in rounds.iter().zip(&tallies) {
        let counts = [tally.rendered, tally.refused, tally.faults.len(), tally.set_aside];
        for row in [family.to_string(), format!("total on {}", helm.version), "total".into()] {
            totals.entry(row).or_default().iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
    }
    eprintln!("{:24}  same output  both fail  differ  set aside", "");
    for (row, [rendered, refused, faults, set_aside]) in &totals {
        eprintln!("{row:24}  {rendered:11}  {refused:9}  {faults:6}  {set_aside:9}");
    }
    ensure!(tallies.iter().all(|tally| tally.faults.is_empty()), "whelm differs from Helm");
    Ok(())
}

fn trials(grammar: &Grammar, family: &str, kind: Kind, seed: u64) -> Vec<Trial> {
    let mut rng =
        Rng::with_seed(family.bytes().fold(seed, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into())));
    let trial = |number| {
        let id = format!("t{number:04}");
        let text = grammar.expand(family, &id, &mut rng);
        if kind != Kind::Snippet {
            return Trial::new(id, None, &text);
        }
        // A snippet gets only the files that it mentions, to keep a fault short.
        let needs = [(".Values", "snippet-values"), ("helper.", "snippet-helpers"), (".Files", "snippet-files")];
        let needed = needs.iter().filter(|(mention, _)| text.contains_str(mention));
        let files: Vec<_> = needed.flat_map(|(_, rule)| grammar.expand(rule, &id, &mut rng)).collect();
        Trial::new(id, Some(text), &files)
    };
    (0..kind.trials_per_round()).map(trial).collect()
}
