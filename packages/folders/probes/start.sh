# Sourced before a check's command, so that whatever runner it starts, however indirectly, loads a probe.
. "$SURETY_KIT/preload.sh"
mkdir "$SURETY_KIT/bin"
for surety_name in node python python3 pytest go cargo; do
  command -v "$surety_name" >/dev/null && ln -s ../shim.sh "$SURETY_KIT/bin/$surety_name"
done
export PATH="$SURETY_KIT/bin:$PATH"
