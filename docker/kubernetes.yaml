# The job under the Flink Kubernetes operator. Set the image, the brokers and the storage class, and create the secret:
#   tr -d '\r\n' < FILE | kubectl create secret generic polyband-kafka --from-file=password=/dev/stdin
# A newline at the end would be part of the password. Do not pass a secret under `args`, which Flink logs.
apiVersion: v1
kind: ConfigMap
metadata:
  name: polyband
data:
  polyband.yaml: |
    name: portfolio
    kafka:
      bootstrap-servers: kafka:9093
      properties:
        security.protocol: SASL_SSL
        sasl.mechanism: SCRAM-SHA-512
        sasl.jaas.config: >-
          org.apache.kafka.common.security.scram.ScramLoginModule required
          username="polyband" password="${KAFKA_PASSWORD}";
    queries:
      - id: value-usd
        expression: 100*AAPL + 40*SAP*EURUSD
        bound: 0.25%
---
# Every pod reads and writes here. An object store does as well, with Flink's plugin for it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: polyband-state
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 10Gi
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: polyband
spec:
  image: registry.example.com/polyband:0.1.0
  flinkVersion: v2_2
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    taskmanager.memory.managed.fraction: "0.15"
    state.backend.type: rocksdb
    kubernetes.operator.job.restart.failed: "true" # as when the broker is away during a deployment
    execution.checkpointing.dir: file:///state/checkpoints
    execution.checkpointing.savepoint-dir: file:///state/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: file:///state/ha
  podTemplate:
    spec:
      securityContext:
        fsGroup: 9999 # the group of the image's user
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: config, mountPath: /etc/polyband, readOnly: true}
          env:
            - name: KAFKA_PASSWORD
              valueFrom:
                secretKeyRef: {name: polyband-kafka, key: password}
      volumes:
        - name: state
          persistentVolumeClaim: {claimName: polyband-state}
        - name: config
          configMap: {name: polyband}
  jobManager:
    resource: {memory: 1024m, cpu: 0.5}
  taskManager:
    resource: {memory: 2048m, cpu: 2}
  job:
    jarURI: local:///opt/flink/usrlib/polyband-job.jar
    entryClass: io.polyband.job.PolybandJob
    args: [/etc/polyband/polyband.yaml]
    parallelism: 2
    upgradeMode: savepoint
  # The operator does not watch the ConfigMap. After changing it, raise this number.
  restartNonce: 1
