case "$NODE_OPTIONS" in
  *"$SURETY_KIT"*) ;;
  *) export NODE_OPTIONS="--require \"$SURETY_KIT/node.cjs\" $NODE_OPTIONS" ;;
esac
case "$PYTHONPATH" in
  "$SURETY_KIT"*) ;;
  *) export PYTHONPATH="$SURETY_KIT/python${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
