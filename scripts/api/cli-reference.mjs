import { Command, Help } from "commander";
import { withClientFlags } from "../../dist/packages/cli/src/flags.js";
import { createProgram } from "../../dist/packages/cli/src/program.js";
import { code, page, table } from "./markdown.mjs";

const help = new Help();
const COMMON = withClientFlags(new Command()).options;
const isCommon = ({ flags, description }) =>
  COMMON.some((common) => common.flags === flags && common.description === description);

const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase()).replaceAll("<", "\\<");
const flagRow = (option) => [
  code(option.flags),
  sentence(help.optionDescription(option).replace(/^\((.*)\)$/, "$1")),
];
const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

function section(command) {
  const usage = command.registeredArguments.map((argument) => {
    const name = `${argument.argChoices?.join("|") ?? argument.name()}${argument.variadic ? "..." : ""}`;
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  const lacks = COMMON.filter(({ long }) => !command.options.some((option) => option.long === long));
  const isGroup = command.commands.length > 0 && command.options.length === 0;
  return [
    `### ${nameOf(command)}`,
    [
      usage.length > 0 && `${code([nameOf(command), ...usage].join(" "))}\n\n`,
      command.description() && `${sentence(command.description())}.`,
      !isGroup && lacks.length > 0 && ` It doesn't take ${lacks.map(({ long }) => code(long)).join(", ")}.`,
    ]
      .filter(Boolean)
      .join(""),
    table(["flag", "meaning"], command.options.filter((option) => !isCommon(option)).map(flagRow)),
  ];
}

export function cliReference() {
  const { commands } = createProgram();
  const groups = [...new Set(commands.map((command) => command.helpGroup()))];
  return page(
    "Commands and flags",
    "[The command line](../cli.md) explains exit codes, which stack a command reaches, and the environment. Every command takes these flags, unless it says otherwise:",
    table(["flag", "meaning"], COMMON.map(flagRow)),
    groups.map((group) => [
      `## ${group.replace(/:$/, "")}`,
      commands
        .filter((command) => command.helpGroup() === group)
        .flatMap(withSubcommands)
        .map(section),
    ]),
  );
}
