import { SuretyError } from "#base";

/** `ratio` of the runs are traced. With `followsCaller`, only of those whose caller has not decided. */
export type Sampling = { ratio: number; followsCaller: boolean };

/** Undefined when tracing is off. The variables are OpenTelemetry's own. */
export function samplingOf(env: NodeJS.ProcessEnv): Sampling | undefined {
  const hasCollector = env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
  if (!hasCollector || env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || env.OTEL_TRACES_EXPORTER === "none")
    return undefined;
  const sampler = env.OTEL_TRACES_SAMPLER?.toLowerCase() ?? "";
  // As the specification asks, a sampler that isn't known counts as none given.
  const [known, parentBased, kind] =
    /^(parentbased_)?(always_on|always_off|traceidratio)$/.exec(sampler) ?? [];
  const followsCaller = !known || parentBased !== undefined;
  if (kind === "always_on" || kind === "always_off")
    return { ratio: kind === "always_on" ? 1 : 0, followsCaller };
  const ratio = Number(env.OTEL_TRACES_SAMPLER_ARG || 1);
  if (ratio >= 0 && ratio <= 1) return { ratio, followsCaller };
  throw new SuretyError(
    "invalid_setting",
    "OTEL_TRACES_SAMPLER_ARG is the share of runs to trace. Give a number from 0 to 1.",
  );
}
