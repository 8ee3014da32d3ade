//! `hs schemes`

use anyhow::Result;
use hs_core::Description;
use hs_table::Preset;
use serde_json::json;

use super::show;
use crate::advice;
use crate::terminal::{message, print_json, print_lines};

/// List the schemes and their presets: what each can compute, and its security
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hs schemes\n  hs schemes --json")]
pub struct Schemes {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

impl Schemes {
    pub fn run(self) -> Result<()> {
        let presets = Preset::all();
        if self.json {
            return print_json(&presets.iter().map(to_json).collect());
        }
        let lines: Vec<_> = presets.iter().flat_map(to_lines).collect();
        print_lines(lines.iter().map(String::as_str))?;
        hs_schemes::ABSENT.iter().map(advice::absent).for_each(message);
        Ok(())
    }
}

fn to_lines(preset: &Preset) -> Vec<String> {
    let Description { class, security, assumption, notion, caveat, .. } = preset.description();
    let quantum = if preset.description().post_quantum { " (post-quantum)" } else { "" };
    let queries = if preset.is_typed() { ", and any query" } else { "" };
    let hides = match preset.description().hiding {
        true => "the data from verifiers, but not from the server",
        false => "nothing: a verifier can test guesses of the data",
    };
    let mut lines = vec![
        preset.to_string(),
        format!("  computes  {class}{queries}"),
        format!("  security  {security}"),
        format!("  assumes   {assumption}{quantum}"),
        format!("  notion    {notion}"),
        format!("  hides     {hides}"),
    ];
    lines.extend(caveat.iter().map(|caveat| format!("  caveat    {caveat}")));
    lines
}

fn to_json(preset: &Preset) -> serde_json::Value {
    let (scheme, description) = (preset.scheme(), preset.description());
    let described = json!({
        "scheme": scheme,
        "preset": description.preset,
        "computes": description.class.to_string(),
        "assumption": description.assumption,
        "notion": description.notion,
        "post_quantum": description.post_quantum,
        "hiding": description.hiding,
        "queries": preset.is_typed(),
        "caveat": description.caveat,
    });
    show::merged([described, show::security_json(&description.security)])
}
