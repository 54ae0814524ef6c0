openapi: 3.0.3
info: {title: Quire Editorial and Production, version: '1.0', description: From manuscript to warehouse.}
paths:
  /files.share:
    post:
      operationId: files.share
      summary: Make a shareable link
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                file_id: {type: string}
                expires: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  url: {type: string}
  /rights.revert:
    post:
      operationId: rights.revert
      summary: Hand rights back to the author once sales fall below the floor
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                contract_id: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  effective: {type: string}
  /overstock.decide:
    post:
      operationId: overstock.decide
      summary: Choose between pulping and remaindering
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                isbn: {type: string}
                copies: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  action: {type: string}
  /files.put:
    post:
      operationId: files.put
      summary: Upload a file
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                folder: {type: string}
                name: {type: string}
                content: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  file_id: {type: string}
  /tasks.add:
    post:
      operationId: tasks.add
      summary: Add a task to a project
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                project_id: {type: string}
                title: {type: string}
                assignee: {type: string}
                due: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  task_id: {type: string}
  /proofs.chargeAuthor:
    post:
      operationId: proofs.chargeAuthor
      summary: Charge late author corrections above the allowance to royalties
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                isbn: {type: string}
                lines_changed: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  charge: {type: number}
  /covers.resize:
    post:
      operationId: covers.resize
      summary: Resize an image
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                image_url: {type: string}
                width: {type: integer}
                height: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  url: {type: string}
  /books.lookup:
    get:
      operationId: books.lookup
      summary: Book details by ISBN
      parameters:
      - name: isbn
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  title: {type: string}
                  authors:
                    type: array
                    items: {}
                  pages: {type: integer}
  /docs.toPdf:
    post:
      operationId: docs.toPdf
      summary: Convert a Word document to PDF
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                file_id: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  pdf_url: {type: string}
  /pubdate.clashes:
    get:
      operationId: pubdate.clashes
      summary: Our titles competing for the same readers that week
      parameters:
      - name: isbn
        in: query
        schema: {type: string}
      - name: week
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  clashes:
                    type: array
                    items: {}
  /files.history:
    get:
      operationId: files.history
      summary: Earlier versions of a file
      parameters:
      - name: file_id
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  versions:
                    type: array
                    items: {}
  /extent.evenWorking:
    post:
      operationId: extent.evenWorking
      summary: Pages to cut or pad to fill whole signatures
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                pages: {type: integer}
                signature: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  cut: {type: integer}
                  pad: {type: integer}
  /text.proof:
    post:
      operationId: text.proof
      summary: Check spelling and grammar
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                text: {type: string}
                language: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  issues:
                    type: array
                    items: {}
