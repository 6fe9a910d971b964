apiVersion: v2
name: surety
description: The five services of Surety, a durable runtime for LLM agents. Postgres and NATS are yours.
type: application
version: 0.2.0
# Executors' sandbox needs user namespaces, which are on by default from here.
kubeVersion: ">=1.33.0-0"
