/** A cell holds one line, and a bar would end it. */
const cell = (text) => text.replaceAll(/\s*\n\s*/g, " ").replaceAll("|", "\\|");

export const code = (text) => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);

export function table(heads, rows) {
  const line = (cells) => `| ${cells.map(cell).join(" | ")} |`;
  return rows.length === 0
    ? ""
    : [line(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(line)].join("\n");
}

export function page(title, ...parts) {
  const note = "<!-- Written by `npm run api`. Change the source, not this file. -->";
  return `${[note, `# ${title}`, ...parts.flat(Infinity)].filter(Boolean).join("\n\n")}\n`;
}
