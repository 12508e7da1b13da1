// Lists what our scripts and style sheets use and the oldest browsers lack, by MDN's data.
// book/test_oldest_browsers.py puts it beside its packages and `asked.json`, and reads `found.json`.
import { readFileSync, writeFileSync } from "node:fs";
import * as acorn from "./acorn.mjs";
import * as cssTree from "./csstree.mjs";

const read = (name) => JSON.parse(readFileSync(name, "utf8"));
const [{ api, css, javascript: { builtins } }, { oldest, sources }] = [read("data.json"), read("asked.json")];

function lackedBy(feature) {
  const has = (browser) => [feature.__compat.support[browser]].flat().some((one) =>
    one?.version_added && !one.prefix && !one.alternative_name && !one.flags
    && parseFloat(one.version_added.replace("≤", "")) <= oldest[browser] && !(parseFloat(one.version_removed) <= oldest[browser]));
  return Object.keys(oldest).filter((browser) => !has(browser));
}

const partsOf = (feature) => Object.entries(feature ?? {}).filter(([name]) => name !== "__compat");
const partOf = (feature, name) => (feature && Object.hasOwn(feature, name) ? feature[name] : undefined);
const membersOf = (...groups) => groups.flatMap(partsOf).flatMap(([, owner]) => partsOf(owner));
function byName(features) {
  const named = new Map();
  for (const [name, feature] of features) named.set(name, [...named.get(name) ?? [], feature]);
  return (name) => named.get(name) ?? [];
}

// A script does not say what type a value has, so a member is too new if it is so in every type.
// Experiments and relics are left out: their names are more likely to be our own.
const isSettled = ([, feature]) => !feature.__compat?.status?.experimental && !feature.__compat?.status?.deprecated;
const member = byName(membersOf(api, builtins).filter(isSettled));
const global = byName([...partsOf(api), ...partsOf(builtins), ...partsOf(api.Window)]);
const cssFunction = byName([...partsOf(css.types), ...membersOf(css.types), ...partsOf(css.types.gradient)]);

function* nodesOf(node) {
  if (node?.type === "Atrule" && node.name === "supports") return; // it tests for what it uses
  if (node?.type) yield node;
  for (const child of Object.values(node ?? {})) if (typeof child === "object") yield* nodesOf(child);
}

// Each of these gives pairs: a name, and the features that it may stand for.
function* inScript(text, file) {
  const syntax = file.includes("inline/") ? { ecmaVersion: 5 } : { ecmaVersion: 2022, sourceType: "module" };
  const nodes = [...nodesOf(acorn.parse(text, syntax))];
  const patterns = nodes.flatMap((node) => [node.id, node.params, node.param, node.local]);
  const own = new Set([...nodesOf(patterns)].map((node) => node.name));
  const keys = new Set(nodes.map((node) => !node.computed && (node.property ?? node.key)));
  const called = new Set(nodes.map((node) => node.callee));
  for (const node of nodes) {
    if (node.type === "Identifier" && !keys.has(node) && !own.has(node.name)) yield [node.name, global(node.name)];
    if (typeof node.value === "string" && node.type === "Literal") yield* inSelector(node.value);
    if (node.type !== "MemberExpression" || node.computed) continue;
    const { object, property: { name } } = node;
    const owner = !own.has(object.name) && object.name?.replace(/^(window|document|navigator)$/, (word) => word[0].toUpperCase() + word.slice(1));
    const exact = partOf(partOf(builtins, owner), name) ?? partOf(partOf(api, owner), `${name}_static`) ?? partOf(partOf(api, owner), name);
    const isIterator = /^(keys|values|entries|matchAll)$/.test(object.callee?.property?.name) && object.callee.object.name !== "Object";
    if (exact) yield [`${owner}.${name}`, [exact]];
    else if (isIterator) yield [`Iterator.${name}`, [partOf(builtins.Iterator, name)]];
    else if (called.has(node)) yield [`.${name}()`, member(name)];
  }
}

function* inSelector(text) {
  for (const [, name] of text.matchAll(/:([a-z-]+)/g)) yield [`:${name}`, [partOf(css.selectors, name)]];
}

function* inSheet(text) {
  const units = css.types.length;
  const unit = (name) => partOf(units, name) ?? (/^cq/.test(name) ? units.container_query_length_units : undefined);
  for (const node of nodesOf(cssTree.toPlainObject(cssTree.parse(text, { parseCustomProperty: true })))) {
    if (node.type === "Function") yield [`${node.name}()`, cssFunction(node.name)];
    if (node.type === "Dimension") yield [node.unit, [unit(node.unit)]];
    if (node.type === "Atrule") yield [`@${node.name}`, [partOf(css["at-rules"], node.name)]];
    if (node.type === "Feature") yield [`(${node.name})`, [partOf(css["at-rules"].media, node.name)]];
    if (/^Pseudo/.test(node.type)) yield* inSelector(`:${node.name}`);
    if (node.type === "Rule" && node.block.children.some((one) => one.type !== "Declaration")) yield ["nesting", [css.selectors.nesting]];
    if (node.type === "Block") { // a property that is set twice in a row has a fallback
      node.children = node.children.filter((one, i, all) => !one.property || one.property !== all[i - 1]?.property);
    }
    if (node.type !== "Declaration" || text.includes(`-webkit-${node.property}:`)) continue;
    const property = partOf(css.properties, node.property);
    yield [node.property, [property]];
    for (const { type, name, value } of node.value.children ?? []) {
      if (node.property === "content" && value === "/" && type === "Operator") yield ["content with an alternative text", [property.alt_text]];
      if (type === "Identifier" && property && !lackedBy(property).length) yield [`${node.property}: ${name}`, [partOf(property, name)]];
    }
  }
}

function tooNew(file, text) {
  try {
    return [...(file.endsWith(".css") ? inSheet : inScript)(text, file)].flatMap(([name, features]) => {
      const lacking = features.filter((one) => one?.__compat).map(lackedBy);
      const browsers = lacking.length ? Object.keys(oldest).filter((one) => lacking.every((all) => all.includes(one))) : [];
      return browsers.length ? [[name, browsers]] : [];
    });
  } catch (error) {
    if (error instanceof SyntaxError) return [["syntax", Object.keys(oldest)]];
    throw error;
  }
}

writeFileSync("found.json", JSON.stringify(Object.fromEntries(Object.entries(sources).map(([file, text]) => [file, Object.fromEntries(tooNew(file, text))]))));
