// SPDX-License-Identifier: GPL-2.0-or-later
//! Generic collections and iterators, which leave rustc's optimiser much to do.

use std::collections::{BTreeMap, HashMap};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Token { Word(String), Number(i64), Marks([u8; 1]) }

pub fn summary(text: &str) -> Vec<String> {
    let mut counts: HashMap<Token, usize> = HashMap::new();
    for word in text.split_whitespace() {
        let token = match word.parse() {
            Ok(number) => Token::Number(number),
            Err(_) if word.len() > 2 => Token::Word(word.to_lowercase()),
            Err(_) => Token::Marks([word.as_bytes()[0]; 1]),
        };
        *counts.entry(token).or_default() += 1;
    }
    let sorted: BTreeMap<_, _> = counts.into_iter().filter(|each| each.1 > 0).collect();
    sorted.iter().map(|(token, count)| format!("{token:?}: {count}")).collect()
}
