//! Turns a command line with `{source}` and `{output}` in it into a command.
//!
//! The file names never become part of the line. The shell gets them as variables, so no
//! character in a name means anything to it.

use std::path::Path;
use std::process::Command;

const PLACEHOLDERS: [(&str, &str); 2] =
    [("{source}", "TIGER_SOURCE"), ("{output}", "TIGER_OUTPUT")];

pub fn command(template: &str, source: &Path, output: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script(template));
    command.env(PLACEHOLDERS[0].1, source).env(PLACEHOLDERS[1].1, output);
    command
}

/// `template` with each placeholder as one word, whichever quotes it stands in.
fn script(template: &str) -> String {
    let (mut script, mut rest) = (String::new(), template);
    let (mut quote, mut escaped) = (None, false);
    // The quotes around each open parenthesis: `$(` starts afresh, even within double quotes.
    let mut outer = Vec::new();
    while let Some(character) = rest.chars().next() {
        if let Some((placeholder, variable)) = PLACEHOLDERS.iter().find(|p| rest.starts_with(p.0)) {
            let close = quote.map_or(String::new(), String::from);
            script += &format!("{close}\"${variable}\"{close}");
            rest = &rest[placeholder.len()..];
            continue;
        }
        match (quote, character) {
            _ if escaped => escaped = false,
            (None | Some('"'), '\\') => escaped = true,
            (None, '\'' | '"') => quote = Some(character),
            (None, '(') => outer.push(None),
            (Some('"'), '(') if script.ends_with('$') => outer.push(quote.take()),
            (None, ')') => quote = outer.pop().flatten(),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
        script.push(character);
        rest = &rest[character.len_utf8()..];
    }
    script
}

/// `word` as it must be typed to a shell.
pub fn quote(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "/._-=,".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_word_in_any_quotes() {
        let name = "a  b 'c' \"d\" $(echo e) `echo f` * {output};";
        for word in [
            "{source}",
            "'{source}'",
            "\"{source}\"",
            "\"$(printf %s {source})\"",
            "\"$(printf %s \"{source}\")\"",
            &quote(name).replace("{output}", "{'output'}"),
        ] {
            let template = format!(": \\' \"'\"; printf '[%s]' {word} {{output}}.s");
            let run = command(&template, name.as_ref(), "o".as_ref()).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&run.stdout), format!("[{name}][o.s]"), "{word}");
        }
    }
}
