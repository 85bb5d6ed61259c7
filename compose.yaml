# Followup on PostgreSQL: run `followup setup`, which writes .env, then `docker compose up`.
# RULES_FILE in .env names your rules, inside this folder. Without it, MXNet's apply.
# The database has no port outside this network. POSTGRES_PASSWORD in .env replaces its password.
services:
  followup:
    build: .
    env_file: .env
    environment:
      DATABASE_URL: postgresql://followup@postgres/followup
      PGPASSWORD: ${POSTGRES_PASSWORD:-followup}  # apart from the URL, so it may hold any character
      FOLLOWUP_RULES: /checkout/${RULES_FILE:-rules.yaml}
    ports: ["8080:8080"]
    volumes: [".:/checkout:ro"]  # the folder, because editors save a file by replacing it
    depends_on:
      postgres: {condition: service_healthy}
    restart: unless-stopped
    stop_grace_period: 15s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: followup
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-followup}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username followup
      interval: 3s
      retries: 20
    restart: unless-stopped

volumes:
  postgres:
