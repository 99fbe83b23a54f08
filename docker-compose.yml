# A server with its house bots, PostgreSQL, a Mosquitto broker for its feed, hosts of one more bot, and workers.
# docs/how-to/deployment.md says how to make the secrets in .env. Then: docker compose up --build --scale bot=2
# Ports are open to this machine alone: a proxy with TLS goes in front.
name: plyhall

x-service: &service
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # which rotates

services:
  server:
    <<: *service
    build: .
    command: [serve]
    hostname: server # so that it answers other containers, such as a Prometheus, by this name
    environment:
      PLYHALL_HOST: 0.0.0.0
      PLYHALL_PUBLIC_URL: ${PLYHALL_PUBLIC_URL:-http://127.0.0.1:8765}
      PLYHALL_PROXY: ${PLYHALL_PROXY:-}
      PLYHALL_CLOSED: ${PLYHALL_CLOSED:-}
      PLYHALL_LIMIT: ${PLYHALL_LIMIT:-}
      PLYHALL_ADMIN_TOKEN: ${PLYHALL_ADMIN_TOKEN:-}
      PLYHALL_WORKERS: ${PLYHALL_WORKERS:-1}
      PLYHALL_WORKER_TOKEN: &worker-token ${PLYHALL_WORKER_TOKEN:-} # only the service `worker` needs it to be set
      PLYHALL_DB: postgresql://plyhall@postgres:5432/plyhall
      PGPASSWORD: &db-password ${PLYHALL_DB_PASSWORD:?set it in .env, as docs/how-to/deployment.md shows}
      PLYHALL_MQTT: mqtt://server@mosquitto:1883
      PLYHALL_MQTT_PASSWORD: &mqtt-password ${PLYHALL_MQTT_PASSWORD:?set it in .env, as docs/how-to/deployment.md shows}
      PLYHALL_MQTT_NAME: main
      PLYHALL_MQTT_EVEN_IF_CLOSED: ${PLYHALL_MQTT_EVEN_IF_CLOSED:-}
      no_proxy: 127.0.0.1 # for the health check, since Docker may hand a proxy to every container
    ports: ["127.0.0.1:8765:8765"]
    networks: [default, storage, workers]
    volumes: ["server:/data"] # keeps the admin token
    depends_on:
      postgres:
        condition: service_healthy
      mosquitto:
        condition: service_started # play does not need it
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8765/healthz')"]
      interval: 5s
      timeout: 5s
      start_period: 30s

  postgres:
    <<: *service
    image: postgres:15
    user: postgres
    environment:
      POSTGRES_USER: plyhall
      POSTGRES_DB: plyhall
      POSTGRES_PASSWORD: *db-password
    networks: [storage]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # By TCP, since the server that first fills the volume has only a Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=plyhall]
      interval: 5s
      start_period: 30s

  mosquitto:
    <<: *service
    image: eclipse-mosquitto:2.0
    user: mosquitto
    environment:
      SERVER_PASSWORD: *mqtt-password
    command:
      - sh
      - -ec
      - |
        umask 077
        cd /mosquitto/data
        printf '%s\n' 'topic read plyhall/#' 'user server' 'topic readwrite plyhall/#' > acl
        : > passwords
        printf '%s\n' "$$SERVER_PASSWORD" "$$SERVER_PASSWORD" | mosquitto_passwd passwords server
        exec mosquitto -c /mosquitto/config/mosquitto.conf
    configs:
      - source: mosquitto
        target: /mosquitto/config/mosquitto.conf
    ports: ["127.0.0.1:1883:1883"]
    volumes: ["mosquitto:/mosquitto/data"]
    healthcheck:
      test: [CMD, mosquitto_sub, -h, 127.0.0.1, -p, "1883", -t, plyhall/health, -E]
      interval: 10s
      timeout: 5s

  # Every host signs in as the same player, and each adds room for one match.
  bot:
    <<: *service
    build: .
    command: [bot, search]
    environment:
      PLYHALL_SERVER: ws://server:8765
      no_proxy: server
      PLYHALL_NAME: searcher
      PLYHALL_TOKEN: ${PLYHALL_BOT_TOKEN:?set it in .env, as docs/how-to/deployment.md shows}
    depends_on:
      server:
        condition: service_healthy

  # None runs until you set PLYHALL_WORKER_TOKEN in .env and give --scale worker=N. See docs/how-to/workers.md.
  worker:
    <<: *service
    build: .
    command: [worker]
    deploy:
      replicas: 0
    environment:
      PLYHALL_SERVER: ws://server:8765
      no_proxy: server
      PLYHALL_TOKEN: *worker-token
      PLYHALL_SLOTS: ${PLYHALL_SLOTS:-1} # or every copy would count all of the machine's cores as its own
    networks: [workers]
    depends_on:
      server:
        condition: service_healthy

configs:
  mosquitto:
    # Anyone may read, and only the server may publish.
    content: |
      listener 1883
      allow_anonymous true
      password_file /mosquitto/data/passwords
      acl_file /mosquitto/data/acl
      set_tcp_nodelay true
      max_packet_size 2097152
      max_queued_messages 20000
      connection_messages false
      persistence true
      persistence_location /mosquitto/data/
      persistent_client_expiration 1h

networks:
  storage:
    internal: true
  workers:
    internal: true

volumes:
  server:
  postgres:
  mosquitto:
