//! C++ names, as GCC, CodeWarrior and MPW mangle them.

/// The longest MacsBug name, which also bounds the recursion in reading one.
const LONGEST_CLASSIC_NAME: usize = 255;

/// The C++ name that `name` stands for, or else `name`.
pub fn demangle(name: &str) -> String {
    let readable = if name.starts_with("_Z") { of_gcc(name) } else { of_classic_compilers(name) };
    readable.unwrap_or_else(|| name.into())
}

fn of_gcc(name: &str) -> Option<String> {
    cpp_demangle::Symbol::new(name).ok()?.demangle().ok()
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
    fn c_names_with_two_underscores_stay() {
        for name in ["__mulsi3", "__ssprint_r", "scale__2xy", "__Startup__", "%__MAIN"] {
            assert_eq!(demangle(name), name);
        }
    }
}
