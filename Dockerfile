# Any Debian image with Node, npm and a user `node` whose id is 1000.
ARG BASE=docker.io/library/node:22-bookworm-slim

FROM ${BASE} AS build
WORKDIR /opt/surety
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

# One image for all five services. Extend it with the toolchains that your agents' commands need.
FROM ${BASE}
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/surety/package.json /opt/surety/
COPY --from=build /opt/surety/node_modules /opt/surety/node_modules
COPY --from=build /opt/surety/bin /opt/surety/bin
COPY --from=build /opt/surety/dist /opt/surety/dist
COPY --from=build /opt/surety/packages/folders/probes /opt/surety/packages/folders/probes
# A new volume takes its owner from the folder that it is mounted on.
RUN chmod +x /opt/surety/bin/surety.js \
  && ln -s /opt/surety/bin/surety.js /usr/local/bin/surety \
  && install -d -o node -g node /workspace /data

USER node
WORKDIR /workspace
ENV NODE_ENV=production SURETY_DATA_DIR=/data SURETY_HOST=0.0.0.0 SURETY_PORT=8080
EXPOSE 8080
ENTRYPOINT ["surety"]
