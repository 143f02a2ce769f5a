"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
// Control and direction characters could make a command look like another.
const visible = (text) =>
  text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (c) => "\\u" + c.codePointAt(0).toString(16).padStart(4, "0"));

// Strings become text nodes, so nothing from the history is ever read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return node;
}

const item = (rule, note, aside) => element("li", "", element("div", "", element("code", "", rule), element("small", "", note)), aside);
const promptCount = (count) => element("span", "muted", counted(count, "prompt"));

function bar(className, dimension, share) {
  const node = element("i", className);
  node.style[dimension] = `${100 * share}%`;
  return node;
}

function showSummary() {
  const { replay, extract, timeline, preview } = data;
  byId("title").textContent = data.title;
  byId("scope").textContent = [
    counted(extract.total, "Bash call"),
    counted(replay.file_tools.calls, "file tool call"),
    timeline.last && `${timeline.columns[0].start} to ${timeline.last}`,
    preview && `previewing ${preview.settings} (${counted(preview.prompts_before, "prompt")} without it)`,
  ].filter(Boolean).join(" \u00b7 ");
  const change = Math.round(100 * (replay.prompts_with_vannevar / replay.prompts_then - 1));
  const trend = replay.prompts_then ? `${Math.abs(change)}% ${change > 0 ? "more" : "fewer"} than then` : "none then";
  const source = replay.guessed ? `${counted(replay.guessed, "call")} guessed from timing` : "as the client recorded them";
  const figures = [
    ["Prompts then", replay.prompts_then, "", source],
    ["Prompts with Vannevar", replay.prompts_with_vannevar, "", trend],
    ["Prompts spared", replay.prompts_spared, "good", "asked then, would run now"],
    ["Would have stopped", replay.would_have_stopped, replay.hazards ? "bad" : "", `ran unasked; ${counted(replay.hazards, "hazard")}`],
  ];
  for (const [label, value, tone, note] of figures) {
    byId("figures").append(element("div", "card", label, element("strong", tone, number(value)), element("small", "", note)));
  }
}

function showTimeline() {
  const { days, columns, last } = data.timeline;
  byId("timeline-title").textContent = `Prompts per ${days === 1 ? "day" : days === 7 ? "week" : `${days / 7} weeks`}`;
  if (!columns.length) return byId("timeline").append("The history has no dates.");
  const peak = Math.max(1, ...columns.flatMap((column) => [column.then, column.now]));
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(peak / 2)));
  const top = step * Math.ceil(peak / step);
  const bars = columns.map(({ start, then, now }) => {
    const node = element("div", "column", bar("then", "height", then / top), bar("now", "height", now / top));
    node.title = `${start}: ${number(then)} then, ${number(now)} with Vannevar`;
    return node;
  });
  byId("timeline").append(
    element("div", "scale", ...[top, top / 2, 0].map((value) => element("span", "", number(value)))),
    element("div", "plot", ...bars),
    element("div", "dates", ...[...new Set([columns[0].start, last])].map((day) => element("span", "", day))),
  );
}

function showCauses() {
  const causes = Object.entries(data.replay.causes);
  if (!causes.length) byId("causes").append(element("span", "muted", "It would ask about nothing."));
  const rest = causes.splice(8).reduce((sum, [, count]) => sum + count, 0);
  if (rest) causes.push(["all others", rest]);
  const peak = Math.max(...causes.map(([, count]) => count));
  for (const [name, count] of causes) {
    byId("causes").append(element("span", "", name), bar("now", "width", count / peak), element("span", "number", number(count)));
  }
}

function showProfiles() {
  const { prompts, in_force: inForce, run_only_if_relaxed: differences } = data.profiles;
  const rows = [["then", "then", data.replay.prompts_then], ...Object.entries(prompts).map(([name, count]) => [name, "now", count])];
  const peak = Math.max(1, ...rows.map(([, , count]) => count));
  for (const [name, tone, count] of rows) {
    const label = element("span", "", name === inForce ? `${name} (in force)` : name);
    byId("profiles").append(label, bar(tone, "width", count / peak), element("span", "number", number(count)));
  }
  const other = inForce === "careful" ? "relaxed" : "careful";
  byId("profile-summary").append("Hazards ask in both. To switch: ", element("code", "", `vannevar profile ${other}`));
  for (const { command, invocations } of differences) byId("relaxed").append(item(command, "", promptCount(invocations)));
  byId("relaxed-title").append(` (${number(differences.length)})`);
  byId("relaxed-title").hidden = !differences.length;
}

function showRules() {
  const { suggest, advice, redundant } = data;
  byId("advice-summary").textContent = advice.suggestions.length
    ? `${counted(advice.suggestions.length, "setting")}, added by vannevar audit suggest --for vannevar --apply`
    : "No safe setting would remove a prompt.";
  for (const { key, rule, note, invocations } of advice.suggestions) {
    byId("advice").append(item(rule, note ? `${key}; ${note}` : key, promptCount(invocations)));
  }
  byId("suggest-summary").textContent = suggest.suggestions.length
    ? `Without Vannevar, these would remove ${counted(suggest.prompts_removed, "prompt")}.`
    : "No safe rule would remove a prompt.";
  for (const { rule, note, prompts } of suggest.suggestions) {
    byId("suggestions").append(item(rule, note, promptCount(prompts)));
  }
  const kinds = [["too_wide", "too wide", "bad"], ["never_match", "never matches", "warn"], ["redundant", "redundant", "muted"]];
  for (const [key, label, tone] of kinds) {
    for (const { rule, reason, covered_by: wider, file } of redundant[key]) {
      const note = `${wider ? `Covered by ${wider.rule}` : `It ${reason}`}. In ${file}.`;
      byId("review").append(item(rule, note, element("span", `tag ${tone}`, label)));
    }
  }
  const remarks = byId("review").children.length;
  byId("review-summary").textContent = `${counted(remarks, "remark")} on ${counted(redundant.rules, "rule")} in your settings.`;
}

function commandRow(row) {
  const statuses = { auto: ["unasked", "muted"], user: ["asked", "warn"], denied: ["denied", "bad"] };
  const then = Object.entries(row.then).map(([status, count]) =>
    element("span", `tag ${statuses[status][1]}`, statuses[status][0] + (count < row.calls ? ` ${count}` : "")));
  const tone = row.outcome === "runs" ? "good" : row.hazard || row.outcome === "refused" ? "bad" : "warn";
  const now = element("span", `tag ${tone}`, row.hazard ? `${row.outcome}: hazard` : row.outcome);
  return element("tr", "",
    element("td", "number", number(row.calls)),
    element("td", "", element("code", "", row.command)),
    element("td", "", ...then),
    element("td", "", now, element("small", "", row.reason)));
}

function showCommands() {
  const PAGE = 50;
  const filters = {
    "All": () => true,
    "Prompts spared": (row) => row.spared,
    "Would ask": (row) => row.outcome !== "runs",
    "Would have stopped": (row) => row.stopped,
    "Hazards": (row) => row.hazard,
    "Denied then": (row) => row.then.denied,
  };
  const texts = data.rows.map((row) => `${row.command} ${row.cause} ${row.reason}`.toLowerCase());
  let chosen = "All";

  function draw(limit) {
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const rows = data.rows.filter((row, at) => filters[chosen](row) && words.every((word) => texts[at].includes(word)));
    byId("rows").replaceChildren(...rows.slice(0, limit).map(commandRow));
    byId("shown").textContent = `${number(Math.min(limit, rows.length))} of ${counted(rows.length, "row")}`;
    byId("more").hidden = rows.length <= limit;
    byId("more").onclick = () => draw(limit + 4 * PAGE);
    for (const button of byId("filters").children) button.setAttribute("aria-pressed", button.value === chosen);
  }

  for (const [name, test] of Object.entries(filters)) {
    const button = element("button", "", `${name} \u00b7 ${number(data.rows.filter(test).length)}`);
    button.value = name;
    button.onclick = () => {
      chosen = name;
      draw(PAGE);
    };
    byId("filters").append(button);
  }
  byId("search").oninput = () => draw(PAGE);
  draw(PAGE);
}

showSummary();
showTimeline();
showCauses();
showProfiles();
showRules();
showCommands();
