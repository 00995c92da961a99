// The Markdown of notes: headings, lists, quotes, tables, rules, code, bold and italics. Anything
// else stays as it was written. That goes for links and images too: their author may have no
// network, and a URL that the browser opened would lend it one.
import { element, splice } from "./dom.js";
import { highlight } from "./highlight.js";

const longest = 100_000;
const deepest = 8;

const spans =
  /\\(?<escaped>[!-/:-@[-`{-~])|`(?<code>[^`]+)`|\*\*(?<strong>[^\s*](?:[^*]|\*(?!\*))*)\*\*|\*(?<star>[^\s*][^*]*)(?<!\s)\*|\b_(?<underscore>[^\s_][^_]*)_\b/g;

function inline(text) {
  return splice(text, spans, ({ groups: { escaped, code, strong, star, underscore } }) => {
    if (escaped) return escaped;
    if (code) return element("code", code);
    return strong ? element("strong", inline(strong)) : element("em", inline(star ?? underscore));
  });
}

const fence = /^```+([^`]*)$/;
const heading = /^(#{1,6}) (.*)/;
const rule = /^(?:---+|\*\*\*+)$/;
const quoted = /^> ?/;
const item = /^(?:[-*+]|(\d{1,9})[.)]) +/;
const row = /^\|/;

// Each reader takes its block from the end of `lines`, which are in reverse.
function takeWhile(lines, belongs) {
  const taken = [];
  while (lines.length && belongs(lines.at(-1))) taken.push(lines.pop());
  return taken;
}

function readCode(lines) {
  const language = lines.pop().match(fence)[1].replace(/[{}\s]/g, "").toLowerCase();
  const code = takeWhile(lines, (line) => !line.startsWith("```"));
  lines.pop();
  return highlight(code.join("\n"), language);
}

function readHeading(lines) {
  const [, marks, text] = lines.pop().match(heading);
  return element(`h${Math.min(marks.length + 1, 6)}`, inline(text));
}

function readRule(lines) {
  lines.pop();
  return element("hr");
}

function readQuote(lines, depth) {
  const inner = takeWhile(lines, (line) => quoted.test(line));
  const unquoted = inner.map((line) => line.replace(quoted, ""));
  return element("blockquote", blocks(unquoted, depth + 1));
}

function readList(lines, depth) {
  const start = lines.at(-1).match(item)[1];
  const list = start ? Object.assign(element("ol"), { start }) : element("ul");
  for (let marker; (marker = lines.at(-1)?.match(item)) && !marker[1] === !start; ) {
    const first = lines.pop().slice(marker[0].length);
    const rest = takeWhile(lines, (line) => /^(?: |$)/.test(line));
    const indent = Math.min(marker[0].length, rest.find(Boolean)?.match(/^ */)[0].length ?? 0);
    const outdented = rest.map((line) => line.replace(new RegExp(`^ {0,${indent}}`), ""));
    list.append(element("li", blocks([first, ...outdented], depth + 1)));
  }
  return list;
}

function readTable(lines) {
  const rows = takeWhile(lines, (line) => row.test(line));
  const headed = /^[-|: ]+$/.test(rows[1] ?? "");
  if (!headed) return element("p", inline(rows.join("\n")));
  const tableRow = (line, tag) => {
    const cells = line.replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
    return element("tr", cells.map((cell) => element(tag, inline(cell.trim()))));
  };
  const body = rows.slice(2).map((line) => tableRow(line, "td"));
  return element("table", tableRow(rows[0], "th"), body);
}

function readParagraph(lines) {
  const first = lines.pop();
  const rest = takeWhile(lines, (line) => line && !readerFor(line));
  return element("p", inline([first, ...rest].join("\n")));
}

const readers = [
  [fence, readCode],
  [heading, readHeading],
  [rule, readRule],
  [quoted, readQuote],
  [item, readList],
  [row, readTable],
];

function readerFor(line) {
  return readers.find(([start]) => start.test(line))?.[1];
}

function blocks(inOrder, depth) {
  const lines = inOrder.map((line) => line.trimEnd()).reverse();
  const nodes = [];
  for (;;) {
    takeWhile(lines, (line) => !line);
    if (!lines.length) return nodes;
    const read = (depth < deepest && readerFor(lines.at(-1))) || readParagraph;
    nodes.push(read(lines, depth));
  }
}

export function markdown(text) {
  return text.length > longest ? element("pre", text) : blocks(text.split("\n"), 0);
}
