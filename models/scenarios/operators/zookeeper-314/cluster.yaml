apiVersion: zookeeper.pravega.io/v1beta1
kind: ZookeeperCluster
metadata: { name: zk }
spec: { replicas: 2 }
