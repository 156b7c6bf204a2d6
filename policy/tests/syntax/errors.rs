//! Each mistake is named where it is made.

use crate::refused;

/// Each case is put in the place of the `@`.
#[track_caller]
fn all(frame: &str, cases: &[(&str, &str)]) {
    for (text, words) in cases {
        refused(&frame.replace('@', text), words);
    }
}

#[test]
fn statements() {
    all(
        "@",
        &[
            ("format «2»; ¿ anything", "unknown format 2; this version"),
            ("format «0»;", "the first format is 1"),
            ("map m {} «format» 1;", "must be the first"),
            ("«polcy» p {}", "did you mean `policy`?"),
            ("map m «{» a -> b;", "is not closed"),
            ("map m {} «/»* open", "a comment that is not closed"),
            ("import «\"»a.policy;", "a string that is not closed"),
            ("import «\"a\\d\"»;", "unknown escape"),
            ("import «\"a.policy\"»;", "only a file can import"),
            ("map «größe» {}", "not ASCII"),
            ("map «monitor» {}", "it is a back end"),
            ("map m {} bind «m» {}", "`m` is defined twice"),
            (
                "config c = spi«n»\nconfig d = spin;",
                "expected `;`, found `config`",
            ),
            ("«\0»", "found `\\0`"),
        ],
    );
}

#[test]
fn policies() {
    all(
        "policy p { events open(file), close; @ }",
        &[
            (
                "regex «opne»(_);",
                "unknown event `opne`; did you mean `open`?",
            ),
            ("regex «write»;", "add it to the policy's `events`"),
            ("regex !«open»;", "`open` takes 1 argument, but has 0"),
            ("regex «close(x)»;", "`close` takes 0 arguments, but has 1"),
            ("regex close(close «|» close);", "put a space before it"),
            ("regex open(«3»);", "name the value"),
            ("regex close^w «close»;", "nothing can follow `^w`"),
            (
                "regex (close^w | close) «close»;",
                "nothing can follow `^w`",
            ),
            ("regex (close close^w)«*»;", "cannot be repeated"),
            ("regex close+«?»;", "one repetition follows another"),
            ("regex close«{3,2}»;", "wrong order"),
            ("regex close{«99999999999»};", "too large"),
            ("regex (close«;»", "expected `)`"),
            ("regex close |«;»", "expected an event"),
            ("regex close; «ltl» G close;", "only one language"),
            ("events «close»; regex close;", "declared twice"),
            ("events «any»; regex close;", "cannot name an event"),
            ("events a(x, «x»); regex close;", "a parameter twice"),
            ("events a(«X»); regex close;", "begins with a capital"),
            ("for each «fiel»; regex close;", "did you mean `file`?"),
            ("for each «thred»; regex close;", "did you mean `thread`?"),
            ("for each file, «file»; regex close;", "twice"),
            ("ltl G(/* é */ «opne»(_) -> close);", "did you mean `open`?"),
            ("ltl G «open(_, _)»;", "takes 1 argument, but has 2"),
            ("ltl G open(«1»);", "expected a variable"),
            ("ltl «;»", "expected a formula"),
            ("automaton «{» accept s; }", "no `start`"),
            (
                "automaton { start idle; accept «idel»; }",
                "did you mean `idle`?",
            ),
            (
                "automaton { start s; accept s; «t» -> s on any; }",
                "no edge leads to it",
            ),
            (
                "automaton { start s; accept s; s -> s on «close close»; }",
                "exactly one event",
            ),
        ],
    );
    refused("policy «p» { events a; }", "no language");
    refused("policy «p» { regex any; }", "no events");
}

#[test]
fn maps() {
    all(
        "map m { @ }",
        &[
            ("a «|» b -> c;", "the left side of a rule"),
            ("a -> «any»;", "cannot give `any`"),
            ("a -> b «!c»;", "cannot give `any` or `!`"),
            ("a -> b«^w»;", "cannot give `^w`"),
            ("a -> b c «->» d;", "end the rule before this one"),
            ("a -> «;»", "expected an event"),
        ],
    );
}

#[test]
fn configurations() {
    let frame = "policy safe { events a; regex a; } map reads {} config tools(c) = c; @";
    all(
        frame,
        &[
            ("enforce «saef» by reads;", "did you mean `safe`?"),
            ("enforce safe by «raeds»;", "did you mean `reads`?"),
            (
                "enforce safe by reads then «monitr»;",
                "did you mean `monitor`?",
            ),
            (
                "enforce safe by «both»(spin, spin);",
                "did you mean `BOTH`?",
            ),
            (
                "enforce «reads» by reads;",
                "`reads` is a map, not a policy",
            ),
            (
                "enforce safe by «safe»;",
                "`safe` is a policy, not a configuration",
            ),
            (
                "enforce safe by «tools»;",
                "`tools` takes 1 argument, but has 0",
            ),
            (
                "enforce safe by «reads(spin)»;",
                "takes 0 arguments, but has 1",
            ),
            ("enforce safe by tools(«c»);", "unknown configuration `c`"),
            (
                "enforce safe by spin; enforce «safe» by reads;",
                "enforced twice",
            ),
            (
                "enforce safe by spin { waive a «\" \"»; }",
                "expected a reason",
            ),
            (
                "enforce safe by spin { waive a \"x\"; waive «a» \"y\"; }",
                "waived twice",
            ),
            ("config d(f) = «f(reads)»;", "takes 0 arguments"),
            ("config d(f, «f») = f;", "a parameter twice"),
            (
                "policy q = «IMP(safe, safe, safe)»;",
                "takes 2 operands, but has 3",
            ),
            ("policy q = «BOTH(safe)»;", "takes 2 operands or more"),
            ("policy q = «AND»(safe, safe);", "unknown operator"),
            ("policy q = BOTH(safe, «q»);", "`q` uses itself: q -> q"),
            (
                "config d = tools(e); config e = reads then «d»;",
                "d -> e -> d",
            ),
        ],
    );
}

#[test]
fn bindings() {
    all(
        "bind b { counter added; set names: String; @ }",
        &[
            ("on «cal» f => a;", "did you mean `call`?"),
            ("on call «a**» => a;", "whole segment"),
            ("on call Stack«<»T>::pop => a;", "no generic arguments"),
            ("on call f(x«)» => a;", "give a name and a type"),
            ("on call f(«&»self) => a;", "`self: &Store`"),
            ("on call f(«#0» as x: u8) => a;", "the first is `#1`"),
            ("on call f(x: u8, «x»: u8) => a;", "declared twice"),
            ("on call f(x: Vec<u8«)» => a;", "expected `>`"),
            ("on call f(x: u8 «y») => a;", "not a Rust type"),
            ("on call f if \"é\" «x» => a;", "not a Rust expression"),
            ("on call f => a(x[1«)»;", "expected `]`"),
            ("on lock L «if» true => a;", "cannot have a guard"),
            ("on start «(»x: u8) => a;", "expected `=>`"),
            ("use a::«1»;", "not a Rust `use`"),
            ("value «msg» = 1;", "does not begin with a capital"),
            ("value A = 1; value «A» = 1;", "declared twice"),
            ("set «added»: u8;", "declared twice"),
            ("on call f => a; check «a» = true;", "bound in two ways"),
            ("check c(«type») = true;", "keyword of Rust"),
            ("check c(«added») = true;", "hides a counter"),
            (
                "check c(x) = true && «added + 1 < 2»;",
                "compare it with a number",
            ),
            (
                "check c(x) = «names.len() < 2»;",
                "the set `names` cannot be used so",
            ),
            (
                "check c(name) = names.contains(«nmae»);",
                "did you mean `name`?",
            ),
            ("do d { «adedd» += 1; }", "did you mean `added`?"),
            ("do d(x) { «added».insert(x); }", "unknown set `added`"),
            ("do d { added += «x»; }", "expected a number"),
            ("absent a«;»", "expected a reason"),
        ],
    );
}

#[test]
fn a_trigger_that_nothing_could_hear_is_a_mistake() {
    let frame = "policy p { events write; regex write; } bind b { on call f => write; @ } \
                 enforce p by b;";
    all(frame, &[("on call g => «wirte»;", "did you mean `write`?")]);
    crate::parse(&frame.replace('@', "on call g => write;"));
}
