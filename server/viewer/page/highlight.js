// Colours R, Python and SQL. An unclosed string or comment matches to the end, so no input makes a
// pattern try the same text twice.
import { element, splice } from "./dom.js";

const longest = 200_000;

const words = (list) => new RegExp(`(?:${list.trim().split(/\s+/).join("|")})(?![\\w.])`);
const either = (...patterns) => new RegExp(patterns.map((pattern) => pattern.source).join("|"));

const number = /0[xX][\da-fA-F_]+|\d[\d_]*\.?\d*(?:[eE][+-]?\d+)?[Lij]?/;

// The earlier kind wins. `plain` takes a whole name, so that nothing matches inside one.
function grammar(kinds, flags = "") {
  const groups = Object.entries(kinds).map(([kind, pattern]) => `(?<${kind}>${pattern.source})`);
  return new RegExp(groups.join("|"), `g${flags}`);
}

const grammars = new Map();

grammars.set(
  "python",
  grammar({
    comment: /#.*/,
    string: either(
      /[rbfuRBFU]{0,2}(?<fence>"""|''')(?:\\[^]?|[^\\])*?(?:\k<fence>|$)/,
      /[rbfuRBFU]{0,2}(?:"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?)/,
    ),
    keyword: words(`and as assert async await break class continue def del elif else except finally
      for from global if import in is lambda nonlocal not or pass raise return try while with yield`),
    constant: either(words("True False None"), number),
    call: /[A-Za-z_]\w*(?=\()/,
    plain: /\w+/,
  }),
);

grammars.set(
  "r",
  grammar({
    comment: /#.*/,
    string: /[rR]"(?<dashes>-*)\([^]*?(?:\)\k<dashes>"|$)|"(?:\\[^]|[^"\\])*"?|'(?:\\[^]|[^'\\])*'?/,
    keyword: either(
      words("if else repeat while function for in next break"),
      /<<?-|->>?|\|>|%[^%\s]*%|~/,
    ),
    constant: either(words("TRUE FALSE NULL Inf NaN NA NA_[a-z]+_"), number),
    call: /[A-Za-z.][\w.]*(?=\()/,
    plain: /[\w.]+|`[^`]*`?/,
  }),
);

grammars.set(
  "sql",
  grammar(
    {
      comment: /--.*|\/\*[^]*?(?:\*\/|$)/,
      string: /'[^']*'?/,
      keyword: words(`all alter and as asc attach begin between by case cast commit copy create cross
        delete desc describe distinct drop else end except exists explain filter from full group
        having if ilike in inner insert intersect into is join left like limit not offset on or order
        outer over partition pivot qualify recursive replace right rollback select set summarize
        table then union unpivot update using values view when where window with`),
      constant: either(words("true false null"), number),
      call: /[a-z_]\w*(?=\()/,
      plain: /\w+|"[^"]*"?/,
    },
    "i",
  ),
);

function colour({ 0: text, groups }) {
  const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
  return kind === "plain" ? text : element(`span.${kind}`, text);
}

export function highlight(code, language) {
  const pattern = code.length <= longest && grammars.get(language);
  return element("pre.code", element("code", pattern ? splice(code, pattern, colour) : code));
}
