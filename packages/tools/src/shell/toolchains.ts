import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin } from "#folders";

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];

/** The rest of /etc stays out: a sandbox that root starts could read every key in it. */
const SETTINGS =
  /^(alternatives|ld\.so\..*|ld-musl.*|passwd|group|nsswitch\.conf|hosts|resolv\.conf|services|protocols|localtime|timezone|os-release|mime\.types|fonts|terminfo|ca-certificates|crypto-policies|(java|python|perl|php|ruby|maven|mono|texmf|R$).*)$/;
const CERTIFICATES = ["ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust"];

/** A version manager's shims need the rest of its folder. */
const MANAGER = /^.*?\/\.?(nvm|fnm|volta|nodenv|pyenv|rbenv|rvm|goenv|asdf|mise|sdkman|ghcup)(?=\/)/;
/** What marks the folder above a bin as one installation: conda, a venv, Node, a JDK, Go, Homebrew. */
const INSTALLATION = ["conda-meta", "pyvenv.cfg", "include/node", "lib/jvm.cfg", "pkg/tool", "Cellar"];
/** Where toolchains keep their parts in a home folder. No credentials lie in these. */
const IN_HOME = [
  ".rustup",
  ".local/pipx/venvs",
  ".local/share/pipx/venvs",
  ".local/share/uv/python",
  ".local/share/uv/tools",
];
/** Downloaded packages, for builds without a network. With one, a build must be able to add to them. */
const CACHES = [".cargo/registry", ".cargo/git", "go/pkg/mod", ".m2/repository"];

/** Variables that say where a toolchain is, or how to show text. All others may hold keys. */
const HARMLESS =
  /^(LANG|LC_[A-Z]+|TZ|(JAVA|RUSTUP|VOLTA)_HOME|RUSTUP_TOOLCHAIN|(PYENV|RBENV|NODENV)_(ROOT|VERSION)|NVM_DIR|ASDF_DATA_DIR|CONDA_PREFIX|VIRTUAL_ENV|GOROOT)$/;

function searchPath(): string[] {
  const entries = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return [...new Set([...entries, dirname(process.execPath), "/usr/bin", "/bin"])];
}

/** Without the entries in the folder, such as the node_modules/.bin that npm adds: a command can write there. */
function trustedPath(folder: string): string[] {
  const root = realOf(folder);
  const passesRoot = (path: string): boolean =>
    isWithin(realOf(path), root) || (path !== dirname(path) && passesRoot(dirname(path)));
  return searchPath().filter((entry) => !passesRoot(entry));
}

/** Finds a program that will run outside the sandbox. */
export function findProgram(names: string[], folder: string): string | undefined {
  const entries = trustedPath(folder);
  return names.flatMap((name) => entries.map((entry) => join(entry, name))).find((path) => existsSync(path));
}

export function cleanEnvironment(): Record<string, string> {
  const kept = Object.entries(process.env).filter(([name]) => HARMLESS.test(name));
  return {
    LANG: "C.UTF-8",
    ...Object.fromEntries(kept),
    PATH: searchPath().join(delimiter),
    HOME: homedir(),
    TERM: "dumb",
    NO_COLOR: "1",
    // Without the user's own git config, a commit would have no author.
    GIT_AUTHOR_NAME: "Surety",
    GIT_COMMITTER_NAME: "Surety",
    EMAIL: "surety@localhost",
  };
}

/** What a command may read besides its folder. No path in the list lies within another. */
export function readablePaths(root: string, network: boolean): string[] {
  const home = homedir();
  const holdsHome = (path: string) => [home, realOf(home)].some((own) => isWithin(own, realOf(path)));
  const toolchains = trustedPath(root)
    .flatMap((entry) => [entry, realOf(entry)])
    .flatMap(partsOf)
    .concat([...IN_HOME, ...(network ? [] : CACHES)].map((path) => join(home, path)))
    .filter((path) => !isWithin(path, root) && !holdsHome(path));
  const settings = [...readdirSync("/etc").filter((name) => SETTINGS.test(name)), ...CERTIFICATES];
  const paths = [
    ...new Set([...SYSTEM, ...settings.map((name) => join("/etc", name)), ...toolchains]),
  ].filter((path) => existsSync(path));
  return paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
}

function partsOf(entry: string): string[] {
  const manager = MANAGER.exec(entry)?.[0];
  if (manager) return [entry, manager];
  if (!/^(s|conda)?bin$/.test(basename(entry))) return [entry];
  const prefix = dirname(entry);
  const parts = [entry, ...["lib", "lib64", "libexec"].map((name) => join(prefix, name))];
  // ~/.local may look like an installation, but it also holds every program's data.
  const installed =
    basename(prefix) !== ".local" && INSTALLATION.some((mark) => existsSync(join(prefix, mark)));
  return installed ? [...parts, prefix] : parts;
}

function realOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}
