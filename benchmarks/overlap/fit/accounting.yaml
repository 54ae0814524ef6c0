openapi: 3.0.3
info: {title: Marlow & Finch Practice Ledger, version: '1.0', description: Client bookkeeping and engagement control.}
paths:
  /clients/{clientId}/pnl:
    get:
      operationId: profitAndLoss
      summary: Profit and loss for a period
      parameters:
      - name: clientId
        in: path
        required: true
        schema: {type: string}
      - name: from
        in: query
        schema: {type: string}
      - name: to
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
                  income: {type: number}
                  expenses: {type: number}
                  net: {type: number}
  /clients/{clientId}/journals:
    post:
      operationId: postJournal
      summary: Post a manual journal
      description: Debits must equal credits.
      parameters:
      - name: clientId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                date: {type: string}
                narrative: {type: string}
                lines:
                  type: array
                  items: {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  journalId: {type: string}
  /time:
    post:
      operationId: logTime
      summary: Log billable hours
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                matterId: {type: string}
                minutes: {type: integer}
                note: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  entryId: {type: string}
  /vat-numbers/{number}:
    get:
      operationId: checkVatNumber
      summary: Check a VAT number is valid
      parameters:
      - name: number
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  valid: {type: boolean}
                  name: {type: string}
  /clients/{clientId}/lien:
    post:
      operationId: withholdPapers
      summary: Hold back working papers from the successor firm until fees are paid
      parameters:
      - name: clientId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                outstanding: {type: number}
      responses:
        '200': {description: OK}
  /partners/profit-share:
    post:
      operationId: splitProfits
      summary: Divide the year's profit by lockstep points and clients introduced
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                year: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  shares:
                    type: array
                    items: {}
  /partners/{id}/rotation:
    get:
      operationId: partnerRotation
      summary: Audits a partner must step down from
      description: Counts years served and cooling-off periods.
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  engagements:
                    type: array
                    items: {}
  /receipts/read:
    post:
      operationId: readReceipt
      summary: Extract merchant, date and total from a receipt
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                file: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  merchant: {type: string}
                  date: {type: string}
                  total: {type: number}
  /clients/{clientId}/sales-invoices:
    post:
      operationId: raiseInvoice
      summary: Raise a sales invoice
      parameters:
      - name: clientId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                contactId: {type: string}
                lines:
                  type: array
                  items: {}
                dueDate: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  invoiceId: {type: string}
                  total: {type: number}
  /clients/{clientId}/nominals:
    get:
      operationId: listNominals
      summary: Chart of accounts
      parameters:
      - name: clientId
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  accounts:
                    type: array
                    items: {}
  /audits/{id}/materiality:
    post:
      operationId: reviseMateriality
      summary: Revise materiality and reopen waived differences
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                benchmark: {type: string}
                percent: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  reopened:
                    type: array
                    items: {}
  /sales-invoices/{id}/void:
    post:
      operationId: voidInvoice
      summary: Void an invoice
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /stocktakes/attendance:
    post:
      operationId: drawStocktakes
      summary: Choose which client warehouses get a surprise year-end count
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                auditId: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  sites:
                    type: array
                    items: {}
