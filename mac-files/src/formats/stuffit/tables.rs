//! Constants of the StuffIt format.

/// Method 13's code for the lengths of its other codes: bits, lowest first, and how many.
#[rustfmt::skip]
pub(super) const LENGTH_CODE: [(usize, usize); 37] = [
    (0x5D8, 11), (0x058, 8), (0x040, 8), (0x0C0, 8), (0x000, 8), (0x078, 7), (0x02B, 6),
    (0x014, 5), (0x00C, 5), (0x01C, 5), (0x01B, 5), (0x00B, 6), (0x010, 5), (0x020, 6),
    (0x038, 7), (0x018, 7), (0x0D8, 9), (0xBD8, 12), (0x180, 10), (0x680, 11), (0x380, 11),
    (0xF80, 12), (0x780, 12), (0x480, 11), (0x080, 11), (0x280, 11), (0x3D8, 12), (0xFD8, 12),
    (0x7D8, 12), (0x9D8, 12), (0x1D8, 12), (0x004, 5), (0x001, 2), (0x002, 2), (0x007, 3),
    (0x003, 4), (0x008, 5),
];

/// Its five fixed sets of codes. Each digit, in base 36, is the length of one symbol's code.
pub(super) const FIXED_CODES: [[&str; 3]; 5] = [
    [
        "45788999979998999999999a99aa9a9959999a9999999979989999999999999998998899999997897\
         99779999a9aaa9995987598879988557a585899999a99a99aaaaaaa9aaaaaaa9aaaaaaaaaaaaaaa9a\
         aaaaaa99aaaaaaaaaaaaaaaa9aaaaa9aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa9aaaaaaaaaaa99aa9aa\
         aaaaa9aaa9a956558999999aaa9aaaaaaaaaaaaaaaaaaaaa9a999a9a9a9a9aaa9a9aa999699a95",
        "456677677768788889698989998a5979698a9a8899798989886998899a899a8a8888897a699b78898\
         a7869a99a8b9b9a9898888a99aa89888b98899a8baa8a9a899b9b9aabac9cabab9aababababaaa999\
         8768bb9cac9bbbacbbacabaaababbb9cacbcabacbcbcbcacbcbbacabacacacabbbabbbacbcaabb9cb\
         cabacabacaba754667778877686779899abbbcbabcbcbccccbccbcbcbdbcadaeedefegffiii9i8",
        "56333333346",
    ],
    [
        "4778788887878798889999aa9aaaaa9959899ba9899989788899999a999a99a988777889889988787\
         a8779999aabbba9868775777698676679666788889a9a9989aa9aa99aaaaaaa9aabaaaaaaababaa9b\
         aaaaaa99abababacabacbcacababbb9abbbccaaabbabaa9bababbbabbcbbaaabaabbcaabbcbbab9ca\
         bbbababab9a97356677888999baaacdbccbdccbccdcededfdeffedffefeffefddeffeeggfffcfa",
        "566667777778787778888989899979886989898989898988888989899a8a899888788989798a89898\
         98889999a9b9a9a88898889989a89888b8789999a9a9a98899a9a9a8a9a9bab9baaab9b9a9b9baa9a\
         998a9b999bab9b9b9bababab9aabaa8a9aab9b9aab9aa99a9a9a9a9b9baa9a9b9b9b9a9b9b9b9a8b9\
         a9a9a8a898987445666777788878899aaaaaabbaacbbccbccbccccccbcbdcdcdeeefdedeiih7g9",
        "5644333334446",
    ],
    [
        "6666698849898999899a8aaa9aaa9aa9998a9a9a9a9a99898999aaaa999a9a9978898999899a99898\
         988899999aaaaa98898978898aa89888a88889999aaaaa9799aaaaa9aaaaaa99aaaaaaaa9aaaaaa9a\
         aaaaaa999aaaaaaaaaaaaaaa9aaaa989aaaaaaaaaa9aaa9aaaaaaaaaaaaaa99aaaaaa9aaaaaa999aa\
         aaaa99a998989466678899aaa9aaaaaaaaaaaaaaaaa7aaa7aa7777767a77a77767667766969a6a",
        "56666777687879887789999a899a8a986a8a8a99999a998989899a9a998a9ba88889799a898b9a9a8\
         9999899aaacabaa89998988a9ab8a998c8999989a9caaa87ba9ab9b7bacacab9b9cacaca9bcacab9a\
         9a9bbc9a8cbc9cacadacacaca9aca98bacacacabac8cabaaac9bacacbca9ac9aacababac8c9c8c8ba\
         bab9a8a99898743556566778887779899b9b9899bcbccddcdedededddcddcddeeddeeeefihi8ga",
        "67443333344457",
    ],
    [
        "266778787889899988999aa98a9a9a9969899a999a9999888889999999999aa977888899789a88788\
         a8889899a9bab998798868887a978778a77789999ab9ba979aaabbaabaaabba9aabababaaababaa9a\
         abaaaa9aaaababababbbacabababba8aababbbabababbb9abbabbbabbbaaaaabaabbaa9baabbaaaba\
         aaaaa9baa8a86566778889abaabbccabccccdddddcddfecefgccdfegfhifhgffffddaecdhhiah4",
        "4566667767796887788869887989898969898a998a8a8989887999998a9a9a98789989997a9a99898\
         988899a998b9baa88a88999a9ab999989888aa998ababb989ab9abb9caaacbb9bbc9b9aaaac9bab9b\
         bbabbc9aacbbab9babab9bb98babba7cbbbbbcacbdbacbabababbbacbbabaaabacbcab9bababac9bb\
         b9baa9baa9a974555667687899788a9aacabbbbabcbbbbbdcbcdcccdb9cd7dbdbabdffcefff6f5",
        "36542333446",
    ],
    [
        "79999999989997999999999a9a9a9a995979999977797787887799997779999997977779979977777\
         9787999999999999787778867977875695756779899999999a9aaa99aaaaaaa9aaaaaaaaaaa9aaa9a\
         aa99a9999aaaaaaaaaaa9aaaaaaaaa9aaa9aaa999aaaaa9a9aa9aa9aaaaaaa9aaaaaaaaaaaaaaa9aa\
         aaaaa9a9a9aa9568877799999999999999999999999999aaaaaaaaaaaaaaaaaaaaaaa9aa5a8989",
        "8abbbcbbc6bca5cccccccddeddcdcdcf4a79bba967896767877888888987a9aab786788987aa87887\
         a767998bbbabbb8b676666876a967667a656777a8b9d7egceeffggeffffffffefdeegfhehfhcedgch\
         dheddeecdffefhehfefgcgfefgfghhffhhdeffdcgghefgffddfdghfhhhghehegfhffehfhfgffggehh\
         ffgfhfegggggc4455666777888899999aaababbbbbcccddcdceecddddecddeeedeeffdfdhhh9h7",
        "67764322336",
    ],
];

/// The distances between the bytes that Arsenic flips.
pub(super) const RANDOM_STEPS: [u16; 256] = [
    238, 86, 248, 195, 157, 159, 174, 44, 173, 205, 36, 157, 166, 257, 24, 185, 161, 130, 117, 233,
    159, 85, 102, 106, 134, 113, 220, 132, 86, 150, 86, 161, 132, 120, 183, 50, 106, 3, 227, 2, 17,
    257, 8, 68, 131, 256, 67, 227, 28, 240, 134, 106, 107, 15, 3, 45, 134, 23, 123, 16, 246, 128,
    120, 122, 161, 225, 239, 140, 246, 135, 75, 167, 226, 119, 250, 184, 129, 238, 119, 192, 157,
    41, 32, 39, 113, 18, 224, 107, 209, 124, 10, 137, 125, 135, 196, 257, 193, 49, 175, 56, 3, 104,
    27, 118, 121, 63, 219, 199, 27, 54, 123, 226, 99, 129, 238, 12, 99, 139, 120, 56, 151, 155,
    215, 143, 221, 242, 163, 119, 140, 195, 57, 32, 179, 18, 17, 14, 23, 66, 128, 44, 196, 146, 89,
    200, 219, 64, 118, 100, 180, 85, 26, 158, 254, 95, 6, 60, 65, 239, 212, 170, 152, 41, 205, 31,
    2, 168, 135, 210, 160, 147, 152, 239, 12, 67, 237, 157, 194, 235, 129, 233, 100, 35, 104, 30,
    37, 87, 222, 154, 207, 127, 229, 186, 65, 234, 234, 54, 26, 40, 121, 32, 94, 24, 78, 124, 142,
    88, 122, 239, 145, 2, 147, 187, 86, 161, 73, 27, 121, 146, 243, 88, 79, 82, 156, 2, 119, 175,
    42, 143, 73, 208, 153, 77, 152, 257, 96, 147, 256, 117, 49, 206, 73, 32, 86, 87, 226, 245, 38,
    43, 138, 191, 222, 208, 131, 52, 244, 23,
];
