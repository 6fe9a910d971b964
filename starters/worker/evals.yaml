tasks:
  - id: double-charge
    request: I was charged twice.
    context: { ticketId: T-1 }
    stubs:
      assign: { result: Assigned. }
    contract:
      acceptance:
        - id: to-billing
          check: { kind: calls, tool: assign, arguments: { team: billing }, count: 1 }
