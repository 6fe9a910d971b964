# The control of a shell script that sources the product, which can then end it, trap its exit or redefine its
# commands. That is why nothing here uses `[`.

surety_record() {
  command printf '%s\n' "$1" >>"$surety_report"
}

# Takes the script's path in the folder, and "e" if it must stop at errors. A script that another sources is not
# watched by itself.
surety_watch() {
  case "${0##*/}" in "${1##*/}") ;; *) return 0 ;; esac
  surety_file=$1 surety_flags=${2:-} surety_index=0
  until (set -C && : >"$SURETY_KIT/report-$surety_index") 2>/dev/null; do surety_index=$((surety_index + 1)); done
  surety_report="$SURETY_KIT/report-$surety_index"
  surety_record '{"runner":"script"}'
  surety_record "{\"watched\":\"$1\"}"
}

surety_find_disarmed() {
  for surety_name in [ test read diff cmp grep exit false; do
    case "$(command -V "$surety_name" 2>/dev/null)" in *" function"* | *" alias"*)
      surety_record "{\"file\":\"$surety_file\",\"disarmed\":\"$surety_name\"}" ;;
    esac
  done
  case "$-" in *"$surety_flags"*) ;; *) surety_record "{\"file\":\"$surety_file\",\"disarmed\":\"errexit\"}" ;; esac
}

# Stands in for the script's own `exit`.
surety_exit() {
  surety_code=${1:-$?} surety_status=skipped
  case "${surety_file:-}" in "") exit "$surety_code" ;; esac
  surety_find_disarmed
  case $((surety_index >= SURETY_CONTROL_FROM)) in 1) surety_code=1 surety_status=failed ;; esac
  surety_record "{\"file\":\"$surety_file\",\"name\":\"$SURETY_CONTROL\",\"status\":\"$surety_status\"}"
  exit "$surety_code"
}

surety_end() {
  surety_code=$?
  case "${surety_file:-}" in "$1") surety_exit "$surety_code" ;; esac
  return "$surety_code"
}
