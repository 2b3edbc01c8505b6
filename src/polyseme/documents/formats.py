from polyseme.documents.markup import html_document as html_document
