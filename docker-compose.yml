# NEO4J_PASSWORD=<8 or more characters> docker compose up -d --wait
services:
  neo4j:
    image: neo4j:5.26.30-community
    # The image's own NEO4J_AUTH cannot hold a password with a slash. If Neo4j refuses the password,
    # the container stays up and unhealthy, with the reason in its log, and does not restart in a loop.
    command:
      - bash
      - -c
      - neo4j-admin dbms set-initial-password -- "$$INITIAL_PASSWORD" && exec neo4j console; exec sleep infinity
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      INITIAL_PASSWORD: "${NEO4J_PASSWORD:?choose a password of 8 or more characters in NEO4J_PASSWORD}"
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    healthcheck:
      test: ["CMD", "bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/7687"]
      interval: 5s
      timeout: 5s
      retries: 6
      start_period: 90s
    volumes:
      - neo4j-data:/data
    restart: unless-stopped

volumes:
  neo4j-data:
