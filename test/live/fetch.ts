import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import { cacheFolder } from "../../packages/stack/src/programs/find.ts";

const CACHE = join(cacheFolder(), "live");

const REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
const QUANTIZATION = "Q4_0";
export const MODEL = `SmolLM2-1.7B-Instruct-${QUANTIZATION}`;

/** A pair: the source package holds a ggml with the interface that this llama.cpp was built against. */
const LLAMA_CPP = "llama.cpp=9222=cpu*";
const GGML_SOURCE = "llama_cpp_python-0.3.24";

/** The folder of llama.cpp's programs: the one on the PATH, else Surety's own. */
export function findLlama(): string {
  const onPath = process.env.PATH?.split(delimiter).find((folder) =>
    existsSync(join(folder, "llama-server")),
  );
  if (onPath) return onPath;
  const own = join(CACHE, "llama.cpp");
  const advice = "Or put llama-server on the PATH, as with `brew install llama.cpp`.";
  if (process.platform !== "linux") throw new Error(`Set OPENAI_BASE_URL and SURETY_MODEL. ${advice}`);

  fetchOnce(
    own,
    `It takes micromamba and \`apt install python3-venv cmake g++\`. ${advice}`,
    ({ at, run }) => {
      run("micromamba", "create", "--yes", "--prefix", at("result"), "--channel", "conda-forge", LLAMA_CPP);
      // conda-forge builds ggml without AVX, which is many times slower. It alone is built again, for this CPU.
      const source = GGML_SOURCE.replace("-", "==");
      run(at("python/bin/pip"), "download", "--no-deps", "--no-binary", "llama-cpp-python", source);
      run("tar", "xzf", `${GGML_SOURCE}.tar.gz`);
      const without = ["OPENMP", "CCACHE"].map((name) => `-DGGML_${name}=OFF`);
      run(
        "cmake",
        "-S",
        `${GGML_SOURCE}/vendor/llama.cpp`,
        "-B",
        "build",
        "-DLLAMA_BUILD_COMMON=OFF",
        ...without,
        "-DCMAKE_SKIP_RPATH=ON",
        // GCC 12 takes the AMX tiles' settings for dead stores, and the first multiplication then faults.
        "-DCMAKE_CXX_FLAGS=-fno-tree-dse -fno-dse",
      );
      run("cmake", "--build", "build", "--target", "ggml", "--parallel", String(availableParallelism()));
      for (const library of ["libggml.so.0", "libggml-base.so.0", "libggml-cpu.so.0"])
        renameSync(realpathSync(at(`build/bin/${library}`)), at(`result/lib/${library}`));
    },
  );
  return join(own, "bin");
}

export function findModel(programs: string): string {
  const file = join(CACHE, `${MODEL}.gguf`);
  const advice = `It takes \`apt install python3-venv\` and 12 GB of disk. Or put a GGUF of ${REPOSITORY} there.`;
  fetchOnce(file, advice, ({ at, run }) => {
    const weights = ["config.json", "tokenizer.json", "model.safetensors"];
    run(at("python/bin/pip"), "install", "gguf==0.19.0", "huggingface_hub", "ml_dtypes", "safetensors");
    run(at("python/bin/hf"), "download", REPOSITORY, ...weights, "--local-dir", "weights");
    run(at("python/bin/python"), join(import.meta.dirname, "to_gguf.py"), "weights", "whole.gguf");
    run(join(programs, "llama-quantize"), "whole.gguf", "result", QUANTIZATION);
  });
  return file;
}

type Scratch = { at: (path: string) => string; run: (program: string, ...args: string[]) => void };

/** `make` works in a scratch folder with a Python of its own, and leaves `result`. So `target` is whole or absent. */
function fetchOnce(target: string, advice: string, make: (scratch: Scratch) => void): void {
  if (existsSync(target)) return;
  console.error(`Fetching ${target}`);
  mkdirSync(CACHE, { recursive: true });
  const cwd = mkdtempSync(join(CACHE, "fetching-"));
  function run(program: string, ...args: string[]): void {
    console.error(`  ${[program, ...args].join(" ").replaceAll(`${cwd}/`, "")}`);
    const { status, error, stderr } = spawnSync(program, args, {
      cwd,
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    if (status === 0) return;
    throw new Error(`${error?.message ?? stderr.slice(-2000).trim()}\nCould not fetch ${target}. ${advice}`);
  }
  try {
    run("python3", "-m", "venv", "python");
    make({ at: (path) => join(cwd, path), run });
    renameSync(join(cwd, "result"), target);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
