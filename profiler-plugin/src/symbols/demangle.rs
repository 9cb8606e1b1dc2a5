//! C++ names, as GCC, CodeWarrior and MPW mangle them.

use std::fmt;

/// The longest MacsBug name, which also bounds the recursion in reading one.
const LONGEST_CLASSIC_NAME: usize = 255;
/// A mangled name refers back to its own parts, so a few bytes more can double its readable form.
const LONGEST_READABLE_NAME: usize = 10_000;

/// The C++ name that `name` stands for, or else `name`.
pub(super) fn demangle(name: &str) -> String {
    let readable = if name.starts_with("_Z") { of_gcc(name) } else { of_classic_compilers(name) };
    readable.unwrap_or_else(|| name.into())
}

fn of_gcc(name: &str) -> Option<String> {
    struct Bounded(String);

    impl fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text;
            if self.0.len() <= LONGEST_READABLE_NAME { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let (symbol, mut readable) = (cpp_demangle::Symbol::new(name).ok()?, Bounded(String::new()));
    symbol.structured_demangle(&mut readable, &Default::default()).ok()?;
    Some(readable.0)
}

/// A C name may look like a mangled variable's, so only a function's is believed.
fn of_classic_compilers(name: &str) -> Option<String> {
    let is_plain = name.len() <= LONGEST_CLASSIC_NAME && !name.contains(['@', '$']);
    let readable = is_plain.then(|| cwdemangle::demangle(name, &Default::default()))??;
    readable.contains('(').then_some(readable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_manglings_give_the_same_name() {
        for mangled in ["_ZN5Board4DrawEPKci", "Draw__5BoardFPCci"] {
            assert_eq!(
                demangle(mangled).replace("char const", "const char"),
                "Board::Draw(const char*, int)"
            );
        }
    }

    #[test]
    fn a_name_that_doubles_at_each_parameter_stays_mangled() {
        // Each parameter is a pair of the one before it.
        let pairs: String = "0123456789ABCDEF".chars().map(|n| format!("S_IS{n}_S{n}_E")).collect();
        assert_eq!(
            demangle(&format!("_Z1f1PIiiE{}", &pairs[..10])),
            "f(P<int, int>, P<P<int, int>, P<int, int> >)"
        );
        let name = format!("_Z1f1PIiiE{pairs}");
        assert!(demangle(&name) == name);
    }

    #[test]
    fn a_damaged_name_is_demangled_or_stays_as_it_is() {
        const NAMES: [&str; 5] = [
            "_ZNSt6vectorIN4Game4BallESaIS1_EE9push_backERKS1_.constprop.0",
            "_ZZ4mainENKUlT_PA4_iE_clIsEEDaS_S1_",
            "__ct__Q24Game8List<Pc>FRCQ24Game8List<Pc>PFi_vA4_s",
            "__opb__5BoardCFM5BoardFPCvPv_v",
            "__init__Draw__5BoardFUlPPce",
        ];
        fuzzing::run(2000, |random, _| {
            let name = fuzzing::pick(random, &NAMES);
            let bytes = fuzzing::mutate(random, name.as_bytes());
            let name = String::from_utf8_lossy(&bytes);
            let readable = demangle(&name);
            assert!(readable == name || name.starts_with("_Z") || readable.contains('('));
        });
    }

    #[test]
    fn c_names_with_two_underscores_stay() {
        for name in ["__mulsi3", "__ssprint_r", "scale__2xy", "__Startup__", "%__MAIN"] {
            assert_eq!(demangle(name), name);
        }
    }
}
