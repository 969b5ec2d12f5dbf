apiVersion: batch/v1
kind: Job
metadata: { name: render }
spec:
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: render
          image: example.com/render:1.0
