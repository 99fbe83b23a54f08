# Workers for a server that runs elsewhere. Set the image and the server's address below.
# docs/how-to/workers.md says how to make the Secret, and what has been tested.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plyhall-worker
  labels:
    app.kubernetes.io/name: plyhall-worker
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: plyhall-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: plyhall-worker
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # or a Service that is named plyhall would set PLYHALL_* variables
      shareProcessNamespace: true # so that the pod's first process reaps the orphans of a killed bot
      nodeSelector:
        kubernetes.io/os: linux
      # Workers in different pods cannot agree on which bot gets which core, so they are better apart.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: plyhall-worker
      # The sandbox needs no privilege, and the runtime's default profile lets a process use Landlock and seccomp.
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000 # the Dockerfile's
        runAsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          image: registry.example.org/plyhall:RELEASE # built from the Dockerfile, at the server's release
          args: [worker]
          env:
            - name: PLYHALL_SERVER
              value: https://games.example.org
            - name: PLYHALL_TOKEN
              valueFrom:
                secretKeyRef:
                  name: plyhall-worker
                  key: token
            - name: PLYHALL_SLOTS
              valueFrom:
                resourceFieldRef:
                  resource: limits.cpu
                  divisor: "1"
          # Keep the two equal, and the CPUs whole: a fraction would be rounded up to a slot.
          resources:
            requests:
              cpu: "4"
              memory: 10Gi
            limits:
              cpu: "4"
              memory: 10Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: temporary # fetched games and bots, and the bots' scratch folders
              mountPath: /tmp
            - name: data # the cache of translated games
              mountPath: /data
      volumes:
        - name: temporary
          emptyDir: {}
        - name: data
          emptyDir: {}
